// Turns a person's mouse and keys on the picture into gestures for the tab.
const BUTTONS = ['left', 'middle', 'right'];
const MODIFIERS = ['Alt', 'Control', 'Meta', 'Shift'];
const NO_KEY = [...MODIFIERS, 'AltGraph', 'CapsLock', 'Dead', 'Process', 'Unidentified'];
const LINE_PIXELS = 40;

const modifiersOf = event => MODIFIERS.filter(name => event.getModifierState(name));
const within = share => Math.min(1, Math.max(0, share));

// `post` is given a function that hands over the gestures so far. Returns a way to add one.
export function passOnInput(picture, keys, hasControl, post) {
  const waiting = [];
  let held = 'none';

  function send(gesture) {
    if (!hasControl()) return;
    const isPassing = gesture.what === 'move' && gesture.button === 'none' && waiting.at(-1)?.what === 'move';
    if (isPassing) return void (waiting[waiting.length - 1] = gesture);
    if (waiting.push(gesture) === 1) post(() => waiting.splice(0));
  }

  function point(what, event, details) {
    const {left, top, width, height} = picture.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height].map(within);
    send({type: 'pointer', what, x, y, button: held, count: Math.min(event.detail, 3), modifiers: modifiersOf(event), ...details});
  }

  picture.addEventListener('mousedown', event => {
    if (!hasControl() || !BUTTONS[event.button]) return;
    event.preventDefault();
    keys.focus();
    point('move', event);
    held = BUTTONS[event.button];
    point('down', event);
  });
  // On the window, so that a drag may leave the picture.
  addEventListener('mousemove', event => (held !== 'none' || event.target === picture) && point('move', event));
  addEventListener('mouseup', event => {
    if (held !== 'none') point('up', event);
    held = 'none';
  });
  picture.addEventListener('contextmenu', event => hasControl() && event.preventDefault());
  picture.addEventListener('wheel', event => {
    if (!hasControl()) return;
    event.preventDefault();
    point('wheel', event, {by: [event.deltaX, event.deltaY].map(by => by * (event.deltaMode ? LINE_PIXELS : 1))});
  }, {passive: false});

  keys.addEventListener('keydown', event => {
    const modifiers = modifiersOf(event);
    const isPaste = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === 'v';
    const isComposed = event.getModifierState('AltGraph') || (event.altKey ? /^[^a-z0-9]$/i : /^[^ -~]$/u).test(event.key);
    if (event.isComposing || NO_KEY.includes(event.key) || isPaste || isComposed) return;
    event.preventDefault();
    if (event.key === 'Escape' && event.shiftKey) return keys.blur(); // or Tab could never leave
    send({type: 'key', key: event.key, modifiers});
  });
  // Pasted text, and text from an input method, a dead key or a phone's keyboard.
  const passText = event => {
    if (event.isComposing || !keys.value) return;
    send({type: 'text', text: keys.value});
    keys.value = '';
  };
  keys.addEventListener('input', passText);
  keys.addEventListener('compositionend', passText);
  return send;
}
