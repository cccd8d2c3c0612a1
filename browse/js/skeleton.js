// A DOM snapshot that leaves runs of rows out, which Chrome's own cannot do.
const MOST_SKELETON_NODES = 12000;
const FIRST_NODES = 5000;
const FIRST_ROWS = 50;

let numbered = new Map(); // so that the service need learn each node's id only once

function flatChildren(node, leaps) {
  const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (slotted.length) return slotted;
  const children = [];
  for (let child = (node.shadowRoot ?? node).firstChild; child; child = child.nextSibling) {
    children.push((child = leaps.get(child) ?? child));
  }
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

// Its JSON has the fields of `Told` in skeleton.py. It stops at the `most`th node.
function describeNodes(childrenOf, numbers, styleNames, most, runs) {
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
    if (node.matches('input[type=checkbox]:checked, input[type=radio]:checked, option:checked')) told.checked = true;
    const isDrawn = node.checkVisibility();
    if (isDrawn) [told.styles, told.bounds] = [valuesOf(style), onPage(node.getBoundingClientRect())];
    if (isDrawn && node instanceof HTMLBRElement) [told.text, told.lines] = ['\n', 1];
    if (isDrawn || style.display === 'contents') told.pseudos = pseudosOf(node, style, valuesOf);
    const isShut = style.contentVisibility === 'hidden' || node.matches('details:not([open]), textarea');
    return !isShut && (isDrawn || style.display === 'contents') ? {style, number: told.styles} : null;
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

  function visit(node, parent, around) {
    if (nodes.length >= most) return;
    if (!numbers.has(node)) numbers.set(node, numbers.size);
    const isCode = node.parentElement?.matches('script, style');
    const told = {number: numbers.get(node), parent, type: node.nodeType, name: node.nodeName};
    if (node.nodeValue && !isCode) told.value = node.nodeValue;
    const index = nodes.push(told) - 1;
    const inner = node instanceof Element ? element(node, told) : null;
    if (node instanceof Text && around) text(node, told, around);
    for (const child of childrenOf(node)) visit(child, index, inner);
  }

  visit(document, -1, null);
  nodes[0].bounds = [0, 0, innerWidth, innerHeight];
  const frame = [document.scrollingElement?.scrollWidth ?? 0, scrollX, scrollY];
  const wellFormed = (_, value) => (typeof value === 'string' ? value.toWellFormed() : value);
  return {isAll: nodes.length < most, told: JSON.stringify({runs, nodes, styles: [...styles.keys()], frame}, wellFormed)};
}

// These give the description, and then the nodes that the service has no id for.
cave.skeleton = (mark, runs, haveFieldsChanged, styleNames, known) => {
  const left = mark === markNumber ? untouchedOf(runs, haveFieldsChanged) : [];
  if (!left.length || numbered.size > MOST_SKELETON_NODES * 4) return null;
  const leaps = new Map(left.map(([number, start, stop]) => [start, stop].map(at => lists[number].rows[at])));
  const {isAll, told} = describeNodes(node => flatChildren(node, leaps), numbered, styleNames, MOST_SKELETON_NODES, left);
  return isAll ? [told, ...[...numbered.keys()].slice(known)] : null;
};

// With about the runs that the service will choose.
cave.likelySkeleton = (mark, styleNames, known) =>
  cave.skeleton(mark, lists.map(({rows}, number) => [number, 13, rows.length - 2]), false, styleNames, known);

cave.beginning = styleNames => {
  const numbers = new Map();
  const isLong = node => node.childElementCount >= FEWEST_ROWS && !node.matches('head, select');
  const firstOf = node => {
    const children = flatChildren(node, new Map());
    return isLong(node) ? children.slice(0, children.indexOf(node.children[FIRST_ROWS])) : children;
  };
  return [describeNodes(firstOf, numbers, styleNames, FIRST_NODES, []).told, ...numbers.keys()];
};
