// Helpers for the other files of the isolated world, which add their entry points to `cave`.
const cave = (globalThis.cave = {});

const parentOf = node => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
const isElement = node => node.nodeType === Node.ELEMENT_NODE; // one from another frame is no `Element`
const elementOf = node => (isElement(node) ? node : node.body ?? parentOf(node));
const isSameList = (one, other) => one.length === other.length && one.every((each, at) => each === other[at]);
const squeeze = text => text.replace(/\s+/g, ' ').trim();

function* upFrom(node) {
  for (let each = node; each; each = parentOf(each)) yield each;
}

function closest(node, selector) {
  for (const each of upFrom(node)) if (each.matches?.(selector)) return each;
  return null;
}

const contains = (outer, inner) => [...upFrom(inner)].includes(outer);

function focused(root = document) {
  let element = root.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

const nextTask = () => new Promise(resolve => {
  const {port1, port2} = new MessageChannel();
  port1.onmessage = () => resolve(port1.close());
  port2.postMessage(0);
});

// A frame that is out of sight is not painted, so this has a timeout.
const nextFrame = () => new Promise(resolve => {
  requestAnimationFrame(resolve);
  setTimeout(resolve, 100);
});

const places = new WeakMap();

// Where an element stands, so that its heir can be read after the page has been built anew.
function placeOf(element) {
  const path = [];
  let anchor = element;
  for (; anchor.parentElement && !anchor.id; anchor = anchor.parentElement) {
    path.unshift([...anchor.parentElement.children].indexOf(anchor));
  }
  return {root: element.getRootNode(), anchor, path, look: lookOf(element)};
}

const lookOf = element => [element.localName, element.classList[0], element.getAttribute('name')].join();

function heirAt({root, anchor, path, look}) {
  const start = anchor.isConnected ? anchor : root.getElementById(anchor.id);
  const heir = path.reduce((parent, at) => parent?.children[at], start);
  return heir?.isConnected && lookOf(heir) === look ? heir : null;
}
