// Lists the controls and short texts around a list, among which its pager and its total may be.
const CONTROL = 'a[href], button, [role=button], [role=link], input[type=submit], input[type=button], [onclick]';
const DISABLED = ':disabled, [disabled], [aria-disabled=true], [class*=disabled]';
const MOST_AROUND = 4000;
const LONGEST_NOTE = 120;

let controls = [];

function stepsApart(element, root) {
  const above = new Set(upFrom(element));
  return [...upFrom(root)].findIndex(each => above.has(each));
}

// Where a page has several tables, a pager is for the one that it stands nearest to, or after.
function isForAnother(element, root, rivals) {
  const shared = other => [...upFrom(element)].findIndex(each => [...upFrom(other)].includes(each));
  const follows = (a, b) => Boolean(b.compareDocumentPosition(a) & Node.DOCUMENT_POSITION_FOLLOWING);
  return rivals.some(other => !other.contains(element) && (shared(other) < shared(root) ||
    (shared(other) === shared(root) && follows(element, other) && (follows(other, root) || !follows(element, root)))));
}

const isControl = element => element.matches(CONTROL) ||
  (getComputedStyle(element).cursor === 'pointer' && !element.querySelector(CONTROL));

function describeControl(element, root, groups) {
  const text = squeeze(element.innerText ?? '') || element.value || '';
  const near = [...upFrom(element)].slice(0, 2).filter(each => each === element || each.childElementCount === 1);
  const labelled = [...near, ...element.querySelectorAll('[aria-label], [title], [alt], title')].slice(0, 4);
  const holder = [...upFrom(element)].find(each => each.querySelectorAll(`${CONTROL}, li`).length > 2 || each.childElementCount > 1 && each !== element);
  if (!groups.has(holder)) groups.set(holder, groups.size);
  return {
    text: String(text).slice(0, LONGEST_NOTE),
    labels: labelled.map(each => each.ariaLabel || each.title || each.alt || (each.localName === 'title' && each.textContent)).filter(Boolean),
    rel: element.getAttribute('rel') ?? '', url: element.href?.startsWith?.('http') ? element.href : '',
    disabled: near.some(each => each.matches(DISABLED)) || getComputedStyle(element).pointerEvents === 'none',
    current: near.some(each => each.matches('[aria-current]:not([aria-current=false]), [aria-selected=true], [aria-pressed=true]')),
    classes: near.flatMap(each => [...each.classList]).filter(name => !/\d/.test(name)).join(' '),
    group: groups.get(holder), distance: stepsApart(element, root),
    follows: Boolean(root.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING),
  };
}

cave.aroundRecords = root => {
  const rows = new Set(rowsOf(root).filter(row => shapes.has(root) || !row.matches('tfoot > *')));
  const isRival = other => other !== root && other.isConnected && !other.contains(root) && !root.contains(other) &&
    describe(other).weight > describe(root).weight / 20 && describe(other).width >= 2;
  const rivals = found.slice(0, 30).filter(isRival);
  const notes = [];
  let seen = 0;
  controls = [];
  const visit = element => {
    if (rows.has(element) || rivals.includes(element) || seen++ > MOST_AROUND || !isShown(element)) return;
    if (element.matches('aside, [role=complementary], select') && !element.contains(root)) return;
    const isShort = element.childElementCount < 40 && !element.contains(root);
    if (isShort && isControl(element)) return void controls.push(element);
    const isPlain = isShort && element.textContent.length < LONGEST_NOTE * 3 && !element.querySelector(`${CONTROL}, select, ${ROW}`);
    const own = isPlain ? element.innerText ?? '' : [...element.childNodes].map(node => node.data ?? '\n').join('');
    if (/\d/.test(own)) notes.push(...own.split(isPlain ? '\0' : '\n').map(text => [element, squeeze(text).replace(/\s+/g, ' ')]));
    elementsOf(element).forEach(visit);
  };
  visit([...upFrom(root)].find(each => each.matches('body, dialog, [role=dialog]')) ?? [...upFrom(root)].at(-1));
  const groups = new Map();
  controls = controls.filter(control => !isForAnother(control, root, rivals));
  const described = controls.map(control => describeControl(control, root, groups));
  const isNote = ([element, text]) => /\d/.test(text) && text.length <= LONGEST_NOTE && !isForAnother(element, root, rivals);
  const groupOf = element => groups.get([...upFrom(element)].slice(0, 3).find(each => groups.has(each))) ?? -1;
  return {
    controls: described, address: location.href,
    notes: notes.filter(isNote).map(([element, text]) => ({text, group: groupOf(element), distance: stepsApart(element, root)})),
  };
};

cave.pagerAt = (_, at) => controls[at];
