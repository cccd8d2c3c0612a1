// Reads a list's rows as they are drawn, and scrolls it so that it draws the others.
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
