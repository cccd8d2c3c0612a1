// Finds a document's tables, grids and lists of like cards, and reads their cells whole.
// It is loaded when rows are first asked for, together with pagers.js.
const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
const ROW = 'tr, [role=row]';
const CELL = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const BUTTON = 'button, [role=button], input[type=button], input[type=submit], [role=menu], [role=tooltip]';
const AROUND = 'nav, aside, body > header, body > footer, [role=navigation], [role=banner],' +
  '[role=contentinfo], [role=complementary], [role=menu], [role=tablist], select';
const ICON_FONT = /icon|symbols|awesome/i;
const SAMPLE = 12;
const TALLEST_ICON = 48;
const LONGEST_CARD = 600; // characters that count towards a list's weight

const parentOf = node => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
const squeeze = text => text.replace(/[\u200b\ufeff\xad\ue000-\uf8ff]/g, '').replace(/[^\S\n]+/g, ' ')
  .replace(/ ?\n\s*/g, '\n').trim();
const number = (element, name) => Math.max(0, parseInt(element.getAttribute(name)) || 0);
const isShown = element => element.checkVisibility() || getComputedStyle(element).display === 'contents';

function childrenOf(node) {
  const slotted = node.assignedNodes?.({flatten: true});
  return slotted?.length ? slotted : (node.shadowRoot ?? node).childNodes;
}

const elementsOf = node => [...childrenOf(node)].filter(child => child instanceof Element);

function* upFrom(node) {
  for (let each = node; each; each = parentOf(each)) yield each;
}

// The nearest descendants that match, without going into a table of their own.
function nearest(node, selector, found = []) {
  for (const child of elementsOf(node)) {
    if (child.matches(selector)) found.push(child);
    else if (!child.matches(TABLE) || child.matches('[role=presentation], [role=none]')) nearest(child, selector, found);
  }
  return found;
}

function valueOf(element) {
  if (element.matches('select')) return [...element.selectedOptions].map(option => option.label).join(', ');
  return element.type === 'password' ? '' : element.value;
}

// An icon stands for a value, such as a tick or a medal. A photograph's name only describes it.
const isIcon = picture => (number(picture, 'height') || picture.getBoundingClientRect().height) <= TALLEST_ICON;

// Gathers a cell's text. A button's words, a picture's name and a tick are kept apart.
function gather(node, cell) {
  for (const child of childrenOf(node)) {
    if (child.nodeType === Node.TEXT_NODE) cell.text += cell.keepsLines ? child.data : child.data.replace(/\s+/g, ' ');
    else if (child instanceof Element) gatherElement(child, cell);
  }
}

function gatherElement(element, cell) {
  const style = getComputedStyle(element);
  if (style.display === 'none' || style.visibility !== 'visible') return;
  if (element.matches('input[type=checkbox], input[type=radio], [role=checkbox], [role=switch]')) {
    cell.tick = String(element.checked ?? element.ariaChecked === 'true');
  } else if (element.matches(BUTTON)) {
    cell.button = `${cell.button ?? ''} ${element.innerText || element.value || ''}`.trim();
  } else if (element.matches('input, select, textarea')) {
    cell.text += ` ${valueOf(element)} `;
  } else if (element.matches('img, svg, [role=img]') || (!element.childElementCount && ICON_FONT.test(style.fontFamily))) {
    if (isIcon(element)) cell.picture ||= element.alt || element.ariaLabel || element.title || squeeze(element.textContent);
  } else {
    if (element.href?.startsWith?.('http')) cell.url ??= element.href;
    const apart = element.localName === 'br' || !/^(inline|contents|ruby)/.test(style.display) ? '\n'
      : style.display.startsWith('inline-') || parseFloat(style.marginLeft) + parseFloat(style.marginRight) > 2 ? ' ' : '';
    const isRaised = style.verticalAlign === 'super' && /\S$/.test(cell.text) && /^\d/.test(element.textContent);
    const struck = style.textDecorationLine.includes('line-through') && element.textContent.trim() ? '~~' : '';
    cell.text += (isRaised ? '^' : apart) + struck;
    const outer = cell.keepsLines;
    cell.keepsLines = style.whiteSpace.startsWith('pre');
    gather(element, cell);
    cell.keepsLines = outer;
    cell.text += struck + apart;
    if (!element.firstChild) cell.picture ||= element.ariaLabel || element.title;
  }
}

function cellOf(nodes, style) {
  const cell = {text: '', keepsLines: style.whiteSpace.startsWith('pre')};
  gather({childNodes: nodes}, cell);
  return {...cell, text: squeeze(cell.text), keepsLines: undefined};
}

function tableCell(element) {
  const style = getComputedStyle(element);
  return style.display === 'none' ? [] : [{
    ...cellOf(childrenOf(element), style),
    column: number(element, 'aria-colindex'),
    wide: element.colSpan > 1 ? element.colSpan : number(element, 'aria-colspan') || 1,
    high: element.rowSpan === 0 ? 65534 : element.rowSpan > 1 ? element.rowSpan : number(element, 'aria-rowspan') || 1,
    heads: element.matches('th:not([scope=row], [role=rowheader]), [role=columnheader]'),
  }];
}

const standsApart = style => style.display !== 'inline' ||
  !/^rgba\(.*, 0\)$/.test(style.backgroundColor) || parseFloat(style.borderTopWidth) > 0;

// A card's fields: each run of text, with where it stands in the card and how it is drawn.
function cardFields(element, path, fields, tags) {
  const style = getComputedStyle(element);
  if (style.display === 'none' || style.visibility !== 'visible' || (path && element.matches(BUTTON))) return fields;
  const about = {
    path, classes: [...element.classList].join(' '),
    look: `${style.fontSize} ${style.fontWeight} ${style.color} ${style.textDecorationLine}`,
  };
  const add = nodes => {
    const cell = cellOf(nodes, style);
    cell.url ??= element.closest('a[href^="http"], a[href^="/"], a[href]:not([href*=":"], [href^="#"])')?.href;
    if (cell.text && style.textDecorationLine.includes('line-through')) cell.text = `~~${cell.text}~~`;
    if (cell.text || cell.picture) fields.push({...cell, ...about});
  };
  if (element.matches('img, svg, [role=img], input, select, textarea') ||
    (!element.childElementCount && ICON_FONT.test(style.fontFamily))) return add([element]), fields;
  const children = [...childrenOf(element)];
  const texts = children.filter(child => child.nodeType === Node.TEXT_NODE && /[\p{L}\p{N}\p{Sc}]/u.test(child.data));
  const isSentence = texts.some(text => !/[:：]\s*$/.test(text.data));
  let run = [];
  for (const child of children) {
    const isApart = child instanceof Element && (!isSentence || standsApart(getComputedStyle(child)));
    if (!isApart) {
      run.push(child);
      continue;
    }
    if (run.some(node => texts.includes(node) || node instanceof Element)) add(run);
    run = [];
    if (!tags.has(tagKind(child))) cardFields(child, `${path}/${child.localName}`, fields, tags);
    else addTag(child, `${path}/${child.localName}`, fields);
  }
  if (run.some(node => texts.includes(node) || node instanceof Element) || !elementsOf(element).length) add(run);
  return fields;
}

const fieldsOf = (card, tags = new Set()) => cardFields(card, '', [], tags);
const kindOf = element => `${element?.localName}.${element?.classList[0] ?? ''}`;
const tagKind = element => `${kindOf(parentOf(element))} ${kindOf(element)}`;

function addTag(element, path, fields) {
  const cell = cellOf([element], {whiteSpace: ''});
  const text = cell.text.replace(/\n/g, ' ');
  const last = fields.at(-1);
  if (text && last?.classes === tagKind(element)) last.text += `, ${text}`;
  else if (text) fields.push({text, url: cell.url, path, classes: tagKind(element)});
}

// Tags stand side by side in any number, as pills, links or items, and make one cell together.
function tagKinds(cards) {
  const counts = new Map();
  const isPill = each => !/^rgba\(.*, 0\)$/.test(getComputedStyle(each).backgroundColor);
  const isTag = each => each.textContent.length < 60 && each.nextElementSibling &&
    tagKind(each) === tagKind(each.nextElementSibling) &&
    (each.matches('li, a') || (each.className && [each, ...each.children].some(isPill)));
  const insides = cards.map(card => [...card.querySelectorAll('*')].slice(0, 200));
  for (const each of insides.flat()) if (isTag(each)) counts.set(tagKind(each), new Set());
  for (const [kind, seen] of counts) {
    for (const inside of insides) seen.add(inside.filter(each => tagKind(each) === kind).length);
  }
  return new Set([...counts].filter(([, seen]) => seen.size > 1).map(([kind]) => kind));
}

function shapeOf(element, path = '', shape = new Set([element.localName])) {
  for (const child of elementsOf(element).slice(0, SAMPLE)) {
    shape.add(`${path}/${child.localName}`);
    if (path.split('/').length < 4 && shape.size < 40) shapeOf(child, `${path}/${child.localName}`, shape);
  }
  return shape;
}

function areAlike(one, other) {
  const shared = [...one].filter(path => other.has(path)).length;
  return shared * 2 >= Math.min(one.size, other.size) && shared * 3 >= Math.max(one.size, other.size);
}

const hasText = element => /\S/.test(element.textContent) || /\S/.test(element.shadowRoot?.textContent ?? '');
const sampleOf = items => items.filter((_, at) => at % Math.ceil(items.length / SAMPLE) === 0);

// The shape that most of an element's children have, if they are cards.
function cardShape(children) {
  const shapes = sampleOf(children).map(child => shapeOf(child));
  const liked = shapes.map(shape => shapes.filter(other => areAlike(shape, other)).length);
  const most = Math.max(...liked);
  return most >= 2 && most >= shapes.length * 0.6 ? shapes[liked.indexOf(most)] : null;
}

const shapes = new WeakMap(); // of a list: its cards' shape, and whether they stand in rows of several
const verdicts = new WeakMap();

function cardsOf(list) {
  const {shape, inRows} = shapes.get(list);
  const children = inRows ? elementsOf(list).flatMap(elementsOf) : elementsOf(list);
  return children.filter(child => {
    if (!verdicts.get(child)) verdicts.set(child, shape.has(child.localName) && hasText(child) && areAlike(shape, shapeOf(child)));
    return verdicts.get(child);
  });
}

function asList(element) {
  const children = elementsOf(element).filter(child => hasText(child) && isShown(child));
  if (children.length < 2 || element.matches('p, h1, h2, h3, h4, pre, code, svg, head, dl')) return false;
  let shape = cardShape(children);
  if (!shape || (children[0].matches('p, span, a, h1, h2, h3, h4, button, label') && shape.size < 3)) return false;
  const inner = sampleOf(children).slice(0, 2).map(elementsOf);
  const sideBySide = ([a, b]) => b && a.getBoundingClientRect().top === b.getBoundingClientRect().top;
  const isWhole = card => card.className === inner[0][0].className && fieldsOf(card).length > 1;
  const inRows = Boolean(sideBySide(inner[0]) && inner.flat().every(isWhole) && cardShape(inner.flat()));
  if (inRows) shape = cardShape(inner.flat());
  shapes.set(element, {shape, inRows});
  return true;
}

const learnedTags = new Map(); // by the place of a list, so that its later pages are read alike
const placeOf = root => [...upFrom(root)].map(each => each.localName + (each.classList[0] ?? '')).join();

function tagsOf(list) {
  const about = shapes.get(list);
  if (!about.tags) {
    const known = learnedTags.get(placeOf(list)) ?? [];
    learnedTags.set(placeOf(list), (about.tags = new Set([...known, ...tagKinds(cardsOf(list).slice(0, 40))])));
  }
  return about.tags;
}

const rowsOf = root => (shapes.has(root) ? cardsOf(root) : nearest(root, ROW));
const cellsOf = (root, row) => (shapes.has(root) ? fieldsOf(row, tagsOf(root)) : nearest(row, CELL).flatMap(tableCell));
const onlyHeads = row => nearest(row, CELL).every(cell => cell.matches('th, [role=columnheader]') || !hasText(cell));
const isHeaderOnly = table => nearest(table, ROW).slice(0, 6).every(onlyHeads);

function describe(root) {
  const rows = rowsOf(root).filter(isShown);
  const sample = sampleOf(rows).map(row => cellsOf(root, row));
  const mean = measure => sample.reduce((sum, cells) => sum + measure(cells), 0) / (sample.length || 1);
  const width = mean(cells => Math.min(cells.filter(cell => cell.text).length, 8));
  const length = mean(cells => cells.reduce((sum, cell) => sum + cell.text.length, 0));
  const isCards = shapes.has(root);
  const heads = isCards ? [] : sample[0]?.filter(cell => cell.heads).map(cell => cell.text || cell.button) ?? [];
  const isLayout = !isCards && !heads.length && root.querySelector(TABLE) !== null;
  const isAround = [...upFrom(root)].some(each => each.matches(AROUND));
  const weight = Math.max(rows.length, number(root, 'aria-rowcount')) * width * Math.min(length, LONGEST_CARD) ** 0.5 *
    (isAround || isLayout || length > LONGEST_CARD * 4 ? 0.02 : 1) * (isCards ? (width < 1.5 ? 0.3 : 1) : heads.length ? 6 : 2);
  const place = [...upFrom(root)].map(each => each.localName).join();
  return {isCards, rows: rows.length, width, weight, isAround, heads: heads.slice(0, 3).join(), place};
}

let found = [];

cave.findRecords = () => {
  found = [];
  const visit = element => {
    if (!isShown(element)) return;
    const isTable = element.matches(TABLE) && !element.matches('[role=presentation], [role=none]');
    const isList = !isTable && !element.matches(`${ROW}, tbody, thead, [role=rowgroup]`) &&
      !element.querySelector(':scope > [role=row], :scope > [role=rowgroup]') && asList(element);
    if ((isTable && (!isHeaderOnly(element) || element.querySelector('tbody:empty'))) || isList) found.push(element);
    const inside = isTable ? [...element.querySelectorAll(TABLE)].slice(0, 50) : elementsOf(element);
    const cards = new Set(isList ? cardsOf(element) : []);
    for (const child of inside) {
      if (!cards.has(child) || child.textContent.length > LONGEST_CARD || child.querySelector(TABLE)) visit(child);
    }
  };
  if (document.body) visit(document.body);
  found = [...new Set(found)];
  return found.map(describe);
};

cave.recordsAt = at => found[at];

// The records that an element is, holds, stands in or is the title of. Also for a closed shadow root.
cave.recordsFor = node => {
  const element = node instanceof Element ? node : parentOf(node);
  const heaviest = roots => roots.map(root => [describe(root).weight, root]).sort(([a], [b]) => b - a)[0]?.[1];
  if (element.matches(TABLE) && !isHeaderOnly(element)) return element;
  const around = [...upFrom(element)].find(each => found.includes(each) || each.matches(TABLE));
  const inside = heaviest(found.filter(root => [...upFrom(root)].includes(element)));
  const following = found.find(root => element.compareDocumentPosition(root) & Node.DOCUMENT_POSITION_FOLLOWING);
  const isTitle = element.closest('h1, h2, h3, h4, h5, h6, [role=heading]') && !(shapes.has(around) && describe(around).rows > 3);
  return inside ?? (isTitle ? following : null) ?? (around && (shapes.has(around) || !isHeaderOnly(around)) ? around : following) ?? null;
};

cave.describeRecords = root => (root.isConnected ? describe(root) : null);

// A header that stays in view is often a table of its own, right above the body's.
function headerAbove(table) {
  const holder = [...upFrom(table)].slice(1, 6).find(each => each.querySelectorAll(TABLE).length > 1);
  const tables = holder ? [...holder.querySelectorAll(TABLE)] : [];
  const above = tables[tables.indexOf(table) - 1];
  return above && isHeaderOnly(above) ? nearest(above, ROW) : [];
}

function scrollerOf(row, across) {
  const scrolls = each => !each.matches('html, body') && getComputedStyle(each)[across ? 'overflowX' : 'overflowY'] !== 'visible' &&
    (across ? each.scrollWidth - each.clientWidth : each.scrollHeight - each.clientHeight) > 8;
  return [...upFrom(parentOf(row))].find(scrolls) ?? document.scrollingElement;
}

const bodyRows = root => rowsOf(root).filter(row => shapes.has(root) || !row.matches('thead > *') && !row.querySelector('[role=columnheader]'));
const widest = rows => sampleOf(rows).reduce((a, b) => (b.childElementCount >= a.childElementCount ? b : a), rows[0]);
const boxOf = row => (getComputedStyle(row).display === 'contents' ? row.firstElementChild ?? row : row).getBoundingClientRect();
let told = new WeakMap();

// The rows that are new or changed since the last reading, so that a growing list is read once.
cave.readRecords = (root, anew, most) => {
  if (anew) told = new WeakMap();
  let rows = rowsOf(root);
  if (anew && !shapes.has(root) && rows.length && !onlyHeads(rows[0])) rows = [...headerAbove(root), ...rows];
  const fresh = rows.filter(row => told.get(row) !== `${row.ariaRowIndex}${row.childElementCount}${row.textContent}`)
    .filter(row => isShown(row) && row.ariaHidden !== 'true').slice(0, most);
  const pane = fresh.length ? scrollerOf(fresh.at(-1), false) : null;
  const offset = pane?.scrollTop - (pane === document.scrollingElement ? 0 : pane?.getBoundingClientRect().top);
  return fresh.map(row => {
    told.set(row, `${row.ariaRowIndex}${row.childElementCount}${row.textContent}`);
    const {top, left, height} = boxOf(row);
    const part = row.parentElement?.localName;
    return {
      cells: cellsOf(root, row), index: shapes.has(root) ? 0 : number(row, 'aria-rowindex'),
      top: top + offset, left, height, part: part === 'thead' || part === 'tfoot' ? part : '',
    };
  });
};

cave.recordsState = root => {
  if (!root.isConnected) return null;
  const rows = bodyRows(root);
  const said = row => (row?.textContent || row?.shadowRoot?.textContent || '').slice(0, 2000);
  const pane = rows.length ? scrollerOf(widest(rows), false) : document.scrollingElement;
  const drawn = rows.length ? Math.abs(boxOf(rows.at(-1)).bottom - boxOf(rows[0]).top) : 0;
  const extent = root.contains(pane) || pane.firstElementChild?.contains(root) ? pane.scrollHeight : root.scrollHeight;
  return {
    count: rows.length, first: said(rows[0]), last: said(rows.at(-1)), language: root.closest('[lang]')?.lang ?? '',
    rowCount: number(root, 'aria-rowcount'), columnCount: number(root, 'aria-colcount'),
    isVirtual: pane !== document.scrollingElement ? extent > drawn * 2 + pane.clientHeight : root.scrollHeight > drawn * 2 + innerHeight,
  };
};

// Moves to the start, past the rows that are drawn, to the very end, or a pane's width sideways.
cave.scrollRecords = async (root, way) => {
  const rows = bodyRows(root).filter(row => row.checkVisibility() || row.firstElementChild?.checkVisibility());
  if (!rows.length) return false;
  const across = way === 'right' || way === 'left';
  const pane = scrollerOf(widest(rows), across);
  const before = [pane.scrollLeft, pane.scrollTop].join();
  const edge = pane === document.scrollingElement ? 0 : pane.getBoundingClientRect().top;
  const lowest = Math.max(...[...rows.slice(-60), ...rows.slice(0, 60)].map(row => boxOf(row).top));
  const step = pane.clientWidth * 0.9 * (getComputedStyle(pane).direction === 'rtl' ? -1 : 1);
  const by = {
    back: {top: -pane.clientHeight * 2},
    start: {top: -pane.scrollTop}, end: {top: pane.scrollHeight}, right: {left: step}, left: {left: -step},
    on: {top: Math.max(lowest - edge - pane.clientHeight / 4, pane.clientHeight / 2)},
  }[way];
  pane.scrollBy({...by, behavior: 'instant'});
  const moved = [pane.scrollLeft, pane.scrollTop].join() !== before;
  for (let frames = 0; moved && frames < 2; frames++) await cave.paint();
  return moved;
};
