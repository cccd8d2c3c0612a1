// Reads a list's rows as they are drawn, and scrolls it so that it draws the others.
const MOST_DRAWN = 1000; // rows that a virtual list draws at once
const MOST_FRAMES = 12; // for which a grid may go on filling its cells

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

const isHeadRow = row => row.matches('thead > *') || row.querySelector('[role=columnheader]') !== null;
const bodyRows = root => rowsOf(root).filter(row => shapes.has(root) || !isHeadRow(row));
const widest = rows => sampleOf(rows).reduce((a, b) => (b.childElementCount >= a.childElementCount ? b : a), rows[0]);
const boxOf = row => (getComputedStyle(row).display === 'contents' ? row.firstElementChild ?? row : row).getBoundingClientRect();
let told = new WeakMap();
const serials = new WeakMap();
let lastSerial = 0;

// The header comes first, also where it is drawn after the rows or in a table of its own.
function withHeader(root, rows, anew) {
  if (shapes.has(root)) return [shapes.get(root).header ?? [], rows].flat();
  if (!rows.length || onlyHeads(rows[0])) return rows;
  const own = rows.filter(row => !row.ariaRowIndex && row.querySelector('[role=columnheader]') && onlyHeads(row));
  if (own.length) return [...own, ...rows.filter(row => !own.includes(row))];
  return anew ? [...headerAbove(root), ...rows] : rows;
}

// Under the header, and in its group, may be a row of fields that filter the columns.
function isFilterRow(root, row) {
  if (!row.querySelector('select, input:not([type=checkbox], [type=radio])')) return false;
  const isBare = !row.matches('tr') && !hasText(row); // then any block will do as its group
  const group = isBare ? row.parentElement : row.parentElement?.closest('thead, [role=rowgroup]');
  if (!group) return false;
  const [first, ...others] = group.querySelectorAll(ROW);
  return row !== first && others.length < 3 && isHeadRow(first) && rowsOf(root).length > others.length + 1;
}

// A grid that draws only the columns in view, and numbers none, leaves much of its width bare.
function hidesColumns(root, parts) {
  const pane = scrollerOf(parts[0], true);
  const cells = parts.flatMap(part => nearest(part, CELL));
  if (!root.contains(pane) || cells.length < 2 || cells.some(cell => cell.ariaColIndex)) return false;
  return cells.reduce((sum, cell) => sum + cell.getBoundingClientRect().width, 0) < pane.scrollWidth * 0.75;
}

// The rows that are new or changed since the last reading, so that a growing list is read once.
cave.readRecords = (root, anew, most) => {
  if (anew) told = new WeakMap();
  const isCards = shapes.has(root);
  const rows = inParts(root, withHeader(root, rowsOf(root), anew));
  const stamp = parts => parts.map(row => `${row.ariaRowIndex}${row.ariaPosInSet}${row.childElementCount}${textOf(row)}`).join();
  // Far above the end of a long feed, rows are no longer being filled in.
  const isTold = (parts, at) => (at < rows.length - MOST_DRAWN ? told.has(parts[0]) : told.get(parts[0]) === stamp(parts));
  const {true: kept = [], false: changed = []} = Object.groupBy(rows, isTold);
  const fresh = changed.filter(([row]) => isShown(row) && row.ariaHidden !== 'true').slice(0, most);
  if (!fresh.length) return [];
  const pane = scrollerOf(fresh.at(-1)[0], false);
  const offset = pane.scrollTop - (pane === document.scrollingElement ? 0 : pane.getBoundingClientRect().top);
  const joins = kept.some(([row]) => (isCards ? row !== shapes.get(root).header : !onlyHeads(row)));
  const mostParts = rows.reduce((count, parts) => Math.max(count, parts.length), 1);
  const isNarrow = !isCards && sampleOf(fresh).every(parts => hidesColumns(root, parts));
  return fresh.map(parts => {
    const [row] = parts;
    told.set(row, stamp(parts));
    if (!serials.has(row)) serials.set(row, ++lastSerial);
    const {top, left, height} = boxOf(row);
    const filters = !isCards && isFilterRow(root, row);
    const part = filters ? 'thead' : row.parentElement?.localName;
    return {
      cells: filters ? [] : joinedCells(root, parts), index: isCards ? 0 : number(row, 'aria-rowindex'),
      top: top + offset, left, height, part: part === 'thead' || part === 'tfoot' ? part : '',
      serial: serials.get(row), joins, lacks: isNarrow || parts.length < mostParts,
    };
  });
};

// Whether a pane holds nothing but these rows, and keeps room for more of them than are drawn.
function keepsRoom(pane, rows) {
  if (rows.length < 3 || rows.length > MOST_DRAWN || pane === document.scrollingElement) return false;
  const boxes = rows.map(boxOf);
  const drawn = Math.max(...boxes.map(box => box.bottom)) - Math.min(...boxes.map(box => box.top));
  const besides = textOf(pane).length - rows.reduce((sum, row) => sum + textOf(row).length, 0);
  return besides < LONGEST_CARD && pane.scrollHeight - drawn > Math.max(200, boxes[0].height * 3);
}

cave.recordsState = root => {
  if (!root.isConnected) return null;
  const rows = bodyRows(root);
  const said = row => (row ? textOf(row).slice(0, 2000) : '');
  const pane = rows.length ? scrollerOf(widest(rows), false) : document.scrollingElement;
  const drawn = rows.length ? Math.abs(boxOf(rows.at(-1)).bottom - boxOf(rows[0]).top) : 0;
  const extent = root.contains(pane) || pane.firstElementChild?.contains(root) ? pane.scrollHeight : root.scrollHeight;
  return {
    count: rows.length, first: said(rows[0]), last: said(rows.at(-1)), language: root.closest('[lang]')?.lang ?? '',
    rowCount: number(root, 'aria-rowcount') || (rows.length && number(rows[0], 'aria-setsize') * shapes.has(root)),
    columnCount: number(root, 'aria-colcount'),
    isVirtual: keepsRoom(pane, rows) ||
      (pane !== document.scrollingElement ? extent > drawn * 2 + pane.clientHeight : root.scrollHeight > drawn * 2 + innerHeight),
  };
};

// Moves to the start, past the rows that are drawn, to the very end, or a pane's width sideways.
cave.scrollRecords = async (root, way) => {
  const all = bodyRows(root);
  const isDrawn = row => row.checkVisibility() || row.firstElementChild?.checkVisibility();
  const ends = all.length > MOST_DRAWN ? [...all.slice(0, 60), ...all.slice(-60)] : [];
  const rows = ends.length && ends.every(isDrawn) ? ends : all.filter(isDrawn);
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
  for (let frames = 0, text = null; moved && frames < MOST_FRAMES; frames++) {
    await cave.paint();
    if (text === (text = all.length > MOST_DRAWN ? '' : textOf(root))) break;
  }
  return moved;
};
