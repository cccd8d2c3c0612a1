// Sessions that share a Chrome share its clipboard. So each notes what it copies, and a paste of
// anything else is stopped before the page sees it. Without the binding, nothing is shared.
let ownCopy = {}; // by type; null where no other session can have copied
let toPut = null;
let copying = null; // what the running copy event has come to so far

const noteCopy = copy => globalThis.caveCopied?.(JSON.stringify(copy));
const contentsOf = data => Object.fromEntries([...data.types].map(type => [type, data.getData(type)]));
const fillWith = (data, copy) => Object.entries(copy).forEach(([type, text]) => data.setData(type, text));
const comparable = text => text.replace(/\s+/g, '');

function hearCopy(event) {
  if (!event.isTrusted) return;
  if (toPut) {
    event.stopImmediatePropagation();
    event.preventDefault();
    return fillWith(event.clipboardData, {'text/plain': '', ...toPut});
  }
  cave.finishCopy();
  // The page may put its own text in, at any element on the way, and may stop the event there.
  const done = new AbortController();
  const note = () => {
    const selected = focused()?.type === 'password' ? '' : String(getSelection());
    const set = event.clipboardData.types.length ? contentsOf(event.clipboardData) : null;
    copying = event.defaultPrevented ? set : selected && {'text/plain': selected};
  };
  for (const each of event.composedPath()) each.addEventListener(event.type, note, {signal: done.signal});
  setTimeout(() => (done.abort(), cave.finishCopy()));
  note();
}

function checkPaste(event) {
  if (!event.isTrusted || !globalThis.caveCopied) return;
  const own = ownCopy;
  ownCopy = {};
  const text = own?.['text/plain'] ?? '';
  const isOurs = comparable(text) && comparable(text) === comparable(event.clipboardData.getData('text/plain'));
  if (own === null || isOurs) return;
  event.stopImmediatePropagation();
  event.preventDefault();
  if (!Object.values(own).some(Boolean)) return say('note', 'nothing was pasted, as this session has copied no text');
  const clipboardData = new DataTransfer();
  fillWith(clipboardData, own);
  const again = new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true, composed: true});
  if ((focused() ?? document).dispatchEvent(again)) document.execCommand('insertText', false, text);
}

cave.finishCopy = () => {
  if (copying) noteCopy(copying);
  copying = null;
};

cave.expectPaste = copy => {
  ownCopy = JSON.parse(copy);
  addEventListener('paste', checkPaste, true); // document.open() drops every listener
};

cave.putCopy = copy => {
  toPut = JSON.parse(copy);
  document.execCommand('copy');
  toPut = null;
};

for (const type of ['copy', 'cut']) addEventListener(type, hearCopy, true);
addEventListener('paste', checkPaste, true);
performance.addEventListener('cavebrowse-copied', ({detail}) => noteCopy({'text/plain': String(detail)}));
