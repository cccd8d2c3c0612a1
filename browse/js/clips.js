// What cuts an element off, worked out from boxes and without scrolling anything.
const WIDEST_BAR = 20;
const AXES = [['overflowX', 'left', 'right'], ['overflowY', 'top', 'bottom']];

const labelOf = element =>
  (element.localName + (element.id && `#${element.id}`) + [...element.classList].slice(0, 4).map(name => `.${name}`).join('')).slice(0, 200);

const holdsFixed = style => /paint|layout|strict|content/.test(style.contain) || style.willChange.includes('transform') ||
  ['transform', 'translate', 'scale', 'rotate', 'filter', 'backdropFilter', 'perspective'].some(name => style[name] !== 'none');

// The element and those ancestors that its position lets clip or scroll it.
function holdersOf(element) {
  const holders = [];
  let position = 'static';
  for (const each of upFrom(element)) {
    const style = getComputedStyle(each);
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (style.display === 'contents' || (escapes && !holdsFixed(style))) continue;
    holders.push([each, style]);
    position = style.position;
    if (each.matches(':modal, :popover-open')) break;
  }
  return {holders, isFixed: position === 'fixed'};
}

function paddingBox(element) {
  const box = element.getBoundingClientRect();
  if (!(element instanceof HTMLElement) || Math.abs(box.width - element.offsetWidth) > 1) return box;
  const [left, top] = [box.left + element.clientLeft, box.top + element.clientTop];
  return {left, top, right: left + element.clientWidth, bottom: top + element.clientHeight};
}

const givesItsOverflowToTheWindow = element => element === document.documentElement ||
  (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible');

// Without the scroll bar. A phone has none, and widens its window to fit the page.
const windowWidth = () => (innerWidth - document.documentElement.clientWidth > WIDEST_BAR ? innerWidth : document.documentElement.clientWidth);

// The worst cut of a box inside `element`: the clipper, the share that is left, and the pixels lost.
// What a person can scroll to is not cut. With `itself`, the element's own overflow counts too.
function cutOf(element, box, itself = false) {
  const {holders, isFixed} = holdersOf(element);
  const root = document.documentElement;
  let worst = null;
  for (const [overflow, start, end] of AXES) {
    const weigh = (clipper, edges) => {
      const size = box[end] - box[start];
      const left = Math.max(0, Math.min(box[end], edges[end]) - Math.max(box[start], edges[start]));
      const beyond = Math.max(edges[start] - box[start], box[end] - edges[end]);
      if (size - left < 1 || left / size >= (worst?.share ?? 1)) return;
      worst = {clipper, share: left / size, beyond, room: edges[end] - edges[start], sideways: start === 'left'};
    };
    const scrolls = holders.slice(itself ? 0 : 1).some(([each, style]) => {
      if (givesItsOverflowToTheWindow(each) || style.display === 'inline') return false;
      if (/auto|scroll/.test(style[overflow])) return true;
      if (style[overflow] !== 'visible' || /paint|strict|content/.test(style.contain)) weigh(each, paddingBox(each));
      return false;
    });
    const isPinned = isFixed || (start === 'left' && /hidden|clip/.test(windowOverflow().overflowX));
    if (!scrolls && isPinned) weigh(root, {left: 0, top: 0, right: windowWidth(), bottom: innerHeight});
  }
  return worst;
}

const cutOfElement = element => cutOf(element, boxesOf(element)[0] ?? element.getBoundingClientRect());

cave.label = node => labelOf(elementOf(node));
cave.clipper = node => {
  const cuts = boxesOf(elementOf(node)).length ? [cutOfElement(elementOf(node))] : [];
  return cuts[0]?.share < .5 && cuts[0].clipper !== document.documentElement ? cuts[0].clipper : null;
};

// A control that is wholly cut off is in no view, so it is looked for by its words.
cave.clipperOfNamed = name => {
  const isNamed = each => squeeze(each.ariaLabel ?? each.textContent).toLowerCase() === name.toLowerCase();
  const control = [...document.querySelectorAll(INTERACTIVE)].find(isNamed);
  return control ? cave.clipper(control) : null;
};
