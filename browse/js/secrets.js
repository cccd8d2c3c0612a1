// Fills secrets, and learns the passwords that a person types, so that both can be hidden.
const MOST_BOXES = 12;
const secretFields = new WeakMap(); // each with the text that it was given

cave.tookSecret = field => secretFields.has(field);
cave.origin = () => window.origin; // "null" in a sandbox; an empty frame has its maker's

cave.storedItems = () => [window.origin, Object.keys(localStorage).map(name => [name, localStorage.getItem(name)])];

// The field alone, or the run of boxes that it starts or belongs to, one for each character.
function boxesFor(field, length) {
  const isBox = each => each.maxLength === 1 || (each.offsetWidth < each.offsetHeight * 2.2 && each.offsetWidth > 0);
  if (length > MOST_BOXES || !isBox(field)) return [field];
  for (const holder of [...upFrom(field)].slice(1, 6)) {
    const inside = [...holder.querySelectorAll?.('input') ?? []].filter(each => kindOf(each) === 'text' && isBox(each));
    if (inside.length > 1) return inside.length === length && inside.includes(field) ? inside : [field];
  }
  return [field];
}

// Unlike an input event from outside, this cannot land in a frame that took the focus meanwhile.
function putText(field, text) {
  field.focus({preventScroll: true});
  if (!hasFocus(field)) return false;
  secretFields.set(field, text);
  if (field.isContentEditable) getSelection().selectAllChildren(field);
  else field.select();
  const key = type => new KeyboardEvent(type, {key: text.length === 1 ? text : 'Unidentified', bubbles: true, cancelable: true, composed: true});
  if (field.dispatchEvent(key('keydown')) && hasFocus(field)) document.execCommand(text ? 'insertText' : 'delete', false, text);
  field.dispatchEvent(key('keyup'));
  return true;
}

let secretBoxes = [];

// None if the field would keep only its start, which a page might then repeat.
cave.countBoxes = (node, length) => {
  const [first, ...others] = secretBoxes = boxesFor(fieldOf(node), length);
  return !others.length && first.maxLength >= 0 && first.maxLength < length ? 0 : secretBoxes.length;
};
cave.secretBox = (_, at) => secretBoxes[at];

// Returns whether the page still had all of the fields, and they held the secret between them.
cave.fillSecret = async (_, secret) => {
  const boxes = secretBoxes;
  const parts = boxes.length > 1 ? [...secret] : [secret];
  const holdsIt = () => [secret, lettersOf(secret)].includes(boxes.map(textOf).join('').replace(/\n$/, '')) ||
    (/^\d+$/.test(secret) && lettersOf(boxes.map(textOf).join('')) === secret);
  let heldIt = false;
  const notice = () => void (heldIt ||= holdsIt()); // before a page sends a whole code off, and clears it
  addEventListener('input', notice, true);
  try {
    for (const [at, box] of boxes.entries()) {
      if (at) await reactions(BRIEF_MS);
      if (!putText(box, parts[at])) return 'focus';
    }
    notice();
  } finally {
    removeEventListener('input', notice, true);
  }
  cave.secretOutcome = () => (!boxes.every(box => box.isConnected) ? 'gone' : holdsIt() ? 'held'
    : heldIt && !boxes.map(textOf).join('') ? 'cleared' : 'changed');
  return heldIt ? 'held' : 'changed';
};

cave.clearSecret = () => secretBoxes.filter(box => box.isConnected && textOf(box)).forEach(box => putText(box, ''));

// An edit replaces all of it. With a letter more or less, it would be hidden nowhere.
addEventListener('beforeinput', () => {
  const field = focused();
  if (!secretFields.get(field) || textOf(field) !== secretFields.get(field)) return;
  if (field.isContentEditable) getSelection().selectAllChildren(field);
  else field.select();
}, true);

// The clipboard would carry a revealed secret to any other site.
for (const type of ['copy', 'cut', 'dragstart']) {
  addEventListener(type, event => secretFields.has(focused()) && event.preventDefault(), true);
}

const typedPasswords = new WeakMap();
const wasPassword = new WeakSet(); // until a "show password" button was pressed

function reportPassword(event) {
  const field = event.composedPath()[0];
  if (!(field instanceof HTMLInputElement) || !globalThis.cavePassword) return;
  if (field.type === 'password' || /-password|one-time-code/.test(field.autocomplete)) wasPassword.add(field);
  if (!wasPassword.has(field) || !field.value) return;
  if (!typedPasswords.has(field)) typedPasswords.set(field, String(Math.random()));
  cavePassword(JSON.stringify([typedPasswords.get(field), field.value]));
  if (event.type === 'change') typedPasswords.delete(field); // a later text is another password
}

for (const type of ['focusin', 'input', 'change']) addEventListener(type, reportPassword, true);
new MutationObserver(changes => changes.forEach(each => each.oldValue === 'password' && wasPassword.add(each.target)))
  .observe(document, {subtree: true, attributeFilter: ['type'], attributeOldValue: true});
