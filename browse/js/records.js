// Finds a document's tables, grids and lists of like cards. It is loaded when rows are first asked
// for, into one scope with the record_*.js files and pagers.js.
const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
const ROW = 'tr, [role=row]';
const CELL = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const AROUND = 'nav, aside, body > header, body > footer, [role=navigation], [role=banner],' +
  '[role=contentinfo], [role=complementary], [role=menu], [role=tablist], select';
const SAMPLE = 12;
const MOST_TWINNED = 40; // lists on a page among which split tables are looked for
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

// As textContent, but also what a web component draws through slots or in a shadow root.
function textOf(node) {
  const own = node.textContent;
  if (!(node instanceof Element)) return node.nodeType === Node.TEXT_NODE ? own : '';
  if (/\S/.test(own) && (node.getRootNode() === document || !node.querySelector('slot'))) return own;
  return [...childrenOf(node)].filter(child => child.localName !== 'style').map(textOf).join('');
}

const elementsOf = node => [...childrenOf(node)].filter(child => child instanceof Element);

function* upFrom(node) {
  for (let each = node; each; each = parentOf(each)) yield each;
}

const pathOf = element => [...upFrom(element)].map(each => each.localName).join();

// The nearest descendants that match, without going into a table of their own.
function nearest(node, selector, found = []) {
  for (const child of elementsOf(node)) {
    if (child.matches(selector)) found.push(child);
    else if (!child.matches(TABLE) || child.matches('[role=presentation], [role=none]')) nearest(child, selector, found);
  }
  return found;
}

const rowsOf = root => (shapes.has(root) ? cardsOf(root) : nearest(root, ROW));
const cellsOf = (root, row) => (shapes.has(root) ? cardCells(root, row) : nearest(row, CELL).flatMap(tableCell));
const onlyHeads = row => nearest(row, CELL).every(cell => cell.matches('th, [role=columnheader]') || !hasText(cell));
const isHeaderOnly = table => nearest(table, ROW).slice(0, 6).every(onlyHeads);

function describe(root) {
  const rows = rowsOf(root).filter(isShown);
  const sample = sampleOf(rows).map(row => cellsOf(root, row));
  const mean = measure => sample.reduce((sum, cells) => sum + measure(cells), 0) / (sample.length || 1);
  const width = mean(cells => Math.min(cells.filter(cell => cell.text).length, 8));
  const length = mean(cells => cells.reduce((sum, cell) => sum + cell.text.length, 0));
  const header = shapes.get(root)?.header;
  const isCards = shapes.has(root) && !header;
  const heads = isCards ? [] : (header ? cellsOf(root, header) : sample[0])?.filter(cell => cell.heads).map(cell => cell.text || cell.button) ?? [];
  const isLayout = !isCards && !heads.length && root.querySelector(TABLE) !== null;
  const isAround = [...upFrom(root)].some(each => each.matches(AROUND));
  const weight = Math.max(rows.length, number(root, 'aria-rowcount')) * width * Math.min(length, LONGEST_CARD) ** 0.5 *
    (isAround || isLayout || length > LONGEST_CARD * 4 ? 0.02 : 1) * (isCards ? (width < 1.5 ? 0.3 : 1) : heads.length ? 6 : 2);
  return {
    isCards, rows: rows.length, width, weight, isAround, heads: heads.slice(0, 3).join(), place: pathOf(root),
    kind: shapes.has(root) ? listKind(root, rows[0]) : '', shape: [...shapes.get(root)?.shape ?? []], tags: isCards ? [...tagsOf(root)] : [],
  };
}

let found = [];

cave.findRecords = earlier => {
  found = [];
  const visit = element => {
    if (!isShown(element)) return;
    const isTable = element.matches(TABLE) && !element.matches('[role=presentation], [role=none]');
    const isList = !isTable && !element.matches(`${ROW}, tbody, thead, [role=rowgroup]`) &&
      !element.querySelector(':scope > [role=row], :scope > [role=rowgroup]') && (asSequel(element, earlier) || asList(element));
    if ((isTable && (!isHeaderOnly(element) || element.querySelector('tbody:empty'))) || isList) found.push(element);
    const inside = isTable ? [...element.querySelectorAll(TABLE)].slice(0, 50) : elementsOf(element);
    const cards = new Set(isList ? cardsOf(element) : []);
    for (const child of inside) {
      if (!cards.has(child) || earlier?.place.endsWith(pathOf(child)) ||
        child.textContent.length > LONGEST_CARD || child.querySelector(TABLE)) visit(child);
    }
  };
  if (document.body) visit(document.body);
  found = [...new Set(found)];
  const breadth = table => table.textContent.length - found.indexOf(table) / found.length;
  const isPinnedPart = root => !shapes.has(root) && twinsOf(root).some(twin => found.includes(twin) && breadth(twin) > breadth(root));
  if (found.length < MOST_TWINNED) found = found.filter(root => !isPinnedPart(root));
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
