// Pinned columns may be drawn apart from the rest, in a block or a table of their own. Where rows
// have no numbers, the parts of a row are known by standing at one height.
const TOUCHING = 3;

// Tables that touch or overlap side by side, and whose rows line up.
function twinsOf(table) {
  const holder = [...upFrom(table)].slice(1, 6).find(each => [...each.querySelectorAll(TABLE)].some(other => isTwin(table, other)));
  return holder ? [...holder.querySelectorAll(TABLE)].filter(other => isTwin(table, other)) : [];
}

function isTwin(table, other) {
  const [mine, theirs] = [table, other].map(each => each.getBoundingClientRect());
  if (!theirs.width || Math.abs(mine.top - theirs.top) > TOUCHING || table.contains(other) || other.contains(table)) return false;
  const clipOf = each => scrollerOf(each, true).getBoundingClientRect();
  const touch = (a, b) => a.left < b.right + TOUCHING && b.left < a.right + TOUCHING;
  const isClipped = each => scrollerOf(each, true) !== document.scrollingElement;
  const [near, far] = [table, other].map(each => (isClipped(each) ? clipOf(each) : each.getBoundingClientRect()));
  const [rows, others] = [table, other].map(bodyRows);
  const heads = each => nearest(each, ROW).find(onlyHeads)?.textContent;
  return touch(near, far) && !(heads(table) && heads(table) === heads(other)) && rows.length > 1 && rows.length === others.length &&
    [0, -1].every(at => Math.abs(boxOf(rows.at(at)).top - boxOf(others.at(at)).top) <= TOUCHING);
}

// How far down its own pane each row is, however far that pane has scrolled.
function depthGauge() {
  const offsets = new Map();
  return row => {
    if (!offsets.has(row.parentNode)) {
      const pane = scrollerOf(row, false);
      offsets.set(row.parentNode, pane.scrollTop + (pane === document.scrollingElement ? 0 : document.scrollingElement.scrollTop));
    }
    return boxOf(row).top + offsets.get(row.parentNode);
  };
}

function isSplit(rows) {
  const firsts = [...Map.groupBy(rows.filter(isShown), row => row.parentNode).values()].slice(0, 8).map(([row]) => boxOf(row));
  return firsts.some((one, at) => firsts.slice(at + 1).some(other => one.height && other.height && Math.abs(one.top - other.top) <= TOUCHING));
}

// Each row as the list of its parts, from the side at which reading starts.
function inParts(root, rows) {
  if (shapes.has(root) || rows.some(row => row.ariaRowIndex && row.querySelector('[aria-colindex]'))) return rows.map(row => [row]);
  const all = [...rows, ...twinsOf(root).flatMap(rowsOf)];
  if (all.length === rows.length && !isSplit(bodyRows(root))) return rows.map(row => [row]);
  const depth = depthGauge();
  const groups = [];
  for (const [top, row] of all.filter(isShown).map(row => [isHeadRow(row) ? boxOf(row).top - 1e7 : depth(row), row]).sort(([a], [b]) => a - b)) {
    if (top - groups.at(-1)?.top <= TOUCHING) groups.at(-1).parts.push(row);
    else groups.push({top, parts: [row]});
  }
  const side = row => {
    const pane = scrollerOf(row, true);
    const {left, right} = (pane === document.scrollingElement ? row : pane).getBoundingClientRect();
    return getComputedStyle(row).direction === 'rtl' ? -right * 1e4 - left : left * 1e4 + right;
  };
  return groups.map(({parts}) => parts.sort((a, b) => side(a) - side(b)));
}

// A pinned part may be a copy that lies over the same cells, or over blanks, of the main part.
function joinedCells(root, parts) {
  const read = parts.map(part => cellsOf(root, part));
  if (parts.length === 1) return read[0];
  const main = read.reduce((a, b) => (b.length > a.length ? b : a));
  const mainPart = parts[read.indexOf(main)];
  const pane = scrollerOf(mainPart, true);
  const box = (pane === document.scrollingElement ? mainPart : pane).getBoundingClientRect();
  let cells = main;
  read.forEach((own, at) => {
    const {left, right} = boxOf(parts[at]);
    if (own === main) return;
    const isBefore = at < read.indexOf(main);
    const start = isBefore ? 0 : cells.length - own.length;
    const liesOver = Math.min(right, box.right) - Math.max(left, box.left) > TOUCHING;
    const said = cell => cell.text || cell.button;
    const under = cells.slice(start, start + own.length);
    const isCopy = liesOver && own.every((cell, n) => !said(under[n]) || !said(cell) || said(under[n]) === said(cell)) &&
      (!pane.contains(parts[at]) || pane === document.scrollingElement) && isFilled(mainPart);
    if (isCopy) cells = cells.toSpliced(start, own.length, ...own.map((cell, n) => (said(cell) ? cell : under[n])));
    else cells = isBefore ? [...own, ...cells] : [...cells, ...own];
  });
  return cells;
}

// Whether a row's cells fill it, with no room kept for cells that are drawn elsewhere.
function isFilled(row) {
  const drawn = nearest(row, CELL).reduce((sum, cell) => sum + cell.getBoundingClientRect().width, 0);
  return drawn > boxOf(row).width - 40;
}
