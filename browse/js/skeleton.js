// A DOM snapshot of a part of the document, which Chrome's own cannot be.
const FIRST_NODES = 5000;
const FIRST_ROWS = 50;
const FEWEST_ROWS = 60;
const MOST_SIBLINGS = 40; // of more, only those near a change are measured
const FURTHEST_BOX = 50; // siblings

let numbered = new Map(); // so that the service need learn each node's id only once

function flatChildren(node) {
  const slotted = node.localName === 'slot' ? node.assignedNodes?.() ?? [] : [];
  if (slotted.length) return slotted;
  const children = [];
  for (let child = (node.shadowRoot ?? node).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

const onPage = ({x, y, width, height}) => [x + scrollX, y + scrollY, width, height];

function asDrawn(text, {textTransform, webkitTextSecurity}) {
  if (webkitTextSecurity !== 'none') return '•'.repeat(text.length);
  if (textTransform === 'capitalize') return text.replace(/(?<![\p{L}\p{N}'’_])\p{L}/gu, first => first.toUpperCase());
  return textTransform === 'uppercase' ? text.toUpperCase() : textTransform === 'lowercase' ? text.toLowerCase() : text;
}

// By name: its styles, and its content.
function pseudosOf(element, style, valuesOf) {
  const found = {};
  if (element.matches('input, select, textarea, img, br, iframe, video, canvas, svg, svg *')) return found;
  for (const name of ['::before', '::after']) {
    const own = getComputedStyle(element, name);
    if (!['none', 'normal'].includes(own.content) && own.display !== 'none') found[name] = [valuesOf(own), own.content];
  }
  if (style.display.includes('list-item') && (style.listStyleType !== 'none' || style.listStyleImage !== 'none')) {
    found['::marker'] = [valuesOf(getComputedStyle(element, '::marker')), style.listStyleType];
  }
  return found;
}

// Its JSON has the fields of `Told` in skeleton.py. It stops at the `most`th node. Among the
// children, null stands for some that are left out. An element that `isShut` is only measured.
function describeNodes({childrenOf, isShut = () => false}, numbers, styleNames, most) {
  const [nodes, styles, range] = [[], new Map(), new Range()];

  function valuesOf(style) {
    const values = styleNames.map(name => style.getPropertyValue(name)).join('\n');
    if (!styles.has(values)) styles.set(values, styles.size);
    return styles.get(values);
  }

  function element(node, told) {
    const style = getComputedStyle(node);
    told.attributes = [...node.attributes].flatMap(({name, value}) => [name, value]);
    if (node.matches('input, textarea')) told.held = node.value;
    // A box that is also mixed does not match `:checked`.
    if (node.matches('input[type=checkbox], input[type=radio], option') && (node.checked || node.selected)) told.checked = true;
    const isDrawn = node.checkVisibility();
    if (isDrawn) [told.styles, told.bounds] = [valuesOf(style), onPage(node.getBoundingClientRect())];
    if (isDrawn && node.localName === 'br') [told.text, told.lines] = ['\n', 1];
    if (isDrawn || style.display === 'contents') told.pseudos = pseudosOf(node, style, valuesOf);
    const isLocked = style.contentVisibility === 'hidden' || node.matches('details:not([open]), textarea');
    return !isLocked && (isDrawn || style.display === 'contents') ? {style, number: told.styles} : null;
  }

  function text(node, told, around) {
    range.selectNodeContents(node);
    const boxes = range.getClientRects();
    if (!boxes.length) return;
    told.styles = around.number ??= valuesOf(around.style);
    told.bounds = onPage(range.getBoundingClientRect());
    told.text = asDrawn(node.data, around.style);
    told.lines = boxes.length;
  }

  function visit(node, parent, around, follows) {
    if (nodes.length >= most) return;
    if (!numbers.has(node)) numbers.set(node, numbers.size);
    const told = {number: numbers.get(node), parent};
    if (follows === null) told.after_gap = true;
    const index = nodes.push(told) - 1;
    if (isShut(node)) {
      if (node.checkVisibility()) told.bounds = onPage(node.getBoundingClientRect());
      return;
    }
    [told.type, told.name] = [node.nodeType, node.nodeName];
    if (node.nodeValue && !node.parentElement?.matches('script, style')) told.value = node.nodeValue;
    const inner = isElement(node) ? element(node, told) : null;
    if (node.nodeType === Node.TEXT_NODE && around) text(node, told, around);
    childrenOf(node).forEach((child, at, all) => child && visit(child, index, inner, all[at - 1]));
  }

  visit(document, -1, null);
  nodes[0].bounds = [0, 0, innerWidth, innerHeight];
  const frame = [document.scrollingElement?.scrollWidth ?? 0, scrollX, scrollY];
  const wellFormed = (_, value) => (typeof value === 'string' ? value.toWellFormed() : value);
  return {isAll: nodes.length < most, told: JSON.stringify({nodes, styles: [...styles.keys()], frame}, wellFormed)};
}

// The wanted ones and those at the ends, each with its siblings as far as one that has a box.
function withGaps(children, isWanted) {
  const places = new Set();
  children.forEach((child, at) => {
    if (at && at < children.length - 1 && !isWanted(child)) return;
    places.add(at);
    for (const step of [-1, 1]) {
      for (let near = at + step; children[near] && Math.abs(near - at) < FURTHEST_BOX; near += step) {
        places.add(near);
        if (children[near].checkVisibility?.()) break;
      }
    }
  });
  const sorted = [...places].sort((one, other) => one - other);
  return sorted.flatMap(at => (at && !places.has(at - 1) ? [null, children[at]] : children[at]));
}

// What has been touched, all that holds it, and the siblings of those.
function outlineOf({whole, alone, beside, spread}) {
  const [open, inside] = [new Set([document]), new Set()];
  // A row's cells show whether the columns have moved.
  const tops = [...beside].map(node => (node.matches?.('tr') ? node : parentOf(node)));
  for (const top of [...whole, ...alone, ...tops]) {
    for (const each of top?.isConnected ? upFrom(top) : []) open.add(each);
  }
  return {
    isShut: node => isElement(node) && !open.has(node) && !inside.has(node) &&
      (node.checkVisibility() || getComputedStyle(node).display !== 'contents'),
    childrenOf(node) {
      const children = flatChildren(node);
      if (whole.has(node) || inside.has(node)) children.forEach(child => inside.add(child));
      else if (children.length > MOST_SIBLINGS && !spread.has(node)) return withGaps(children, each => open.has(each) || beside.has(each));
      return children;
    },
  };
}

// These give the description, and then the nodes that the service has no id for.
// `more` has the numbers of the nodes that it wants opened, by their reach.
cave.skeleton = (number, {haveFieldsChanged, more, most}, styleNames, known) => {
  const nodes = more.length && number === markNumber ? [...numbered.keys()] : [];
  for (const [each, reach] of more) touch(nodes[each], reach);
  const touches = touched(number, haveFieldsChanged, more.length > 0);
  if (!touches || numbered.size > most * 4) return null;
  if ([...touches.whole].some(each => each.isConnected && each.getElementsByTagName?.('*')[most / 2 | 0])) return null;
  const {isAll, told} = describeNodes(outlineOf(touches), numbered, styleNames, most);
  return isAll ? [told, ...[...numbered.keys()].slice(known)] : null;
};

cave.beginning = styleNames => {
  const numbers = new Map();
  const isLong = node => node.childElementCount >= FEWEST_ROWS && !node.matches('head, select');
  const childrenOf = node => {
    const children = flatChildren(node);
    return isLong(node) ? children.slice(0, children.indexOf(node.children[FIRST_ROWS])) : children;
  };
  return [describeNodes({childrenOf}, numbers, styleNames, FIRST_NODES).told, ...numbers.keys()];
};
