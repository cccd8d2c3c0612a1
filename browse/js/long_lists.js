// Which rows of a long list nothing has touched since the page was last read whole.
const FEWEST_ROWS = 60;
const LARGEST_REST = 3000; // elements outside the lists
const MOST_LISTS = 20;
const MOST_SELECTORS = 80;
const MOST_RECORDS = 2000;

let lists = [];
let listStyling = null;
let markNumber = 0; // two sessions may be attached to one tab

const fieldState = field => JSON.stringify([valueOf(field), hiddenStateOf(field)]);

function longParents() {
  const parents = [];
  let rest = 0;
  for (const waiting = [document.documentElement]; waiting.length; rest++) {
    const element = waiting.pop();
    if (rest > LARGEST_REST) return [];
    const isLong = element.childElementCount >= FEWEST_ROWS && element.matches('body, body :not(select, svg, svg *)');
    if (isLong) parents.push(element);
    else for (const child of element.children) waiting.push(child);
  }
  return parents.length > MOST_LISTS ? [] : parents;
}

function touch(node) {
  for (const {parent, places, touched} of lists) {
    const isBetweenRows = node?.parentNode === parent && !places.has(node);
    for (const each of isBetweenRows ? [node.previousElementSibling, node.nextElementSibling] : upFrom(node)) {
      if (places.has(each)) touched.add(places.get(each));
    }
  }
}

// For a change that those inside the node may feel.
function shake(node) {
  if (lists.some(({parent}) => node?.contains(parent))) lists = [];
  touch(node);
}

function noteTouches(records) {
  if (records.length > MOST_RECORDS) lists = [];
  for (const {type, target, addedNodes, removedNodes, previousSibling, nextSibling} of lists.length ? records : []) {
    (type === 'attributes' ? shake : touch)(target);
    for (const node of [...addedNodes, ...removedNodes]) shake(node);
    [previousSibling, nextSibling].forEach(touch);
  }
}

// What may change with no mutation and no event.
function touchTheRestless() {
  touch(focused());
  for (const root of knownRoots.slice(1)) shake(root.host);
  for (const {effect, transitionProperty} of allAnimations()) {
    (ONLY_PAINT.test(transitionProperty ?? '') ? touch : shake)(effect?.target);
  }
}

// Null if the page has no long list. Else the sheets whose text `markLists` needs.
cave.findLists = () => {
  lists = [];
  return longParents().length ? allRules().flatMap(each => each.unread ?? []) : null;
};

// Returns the mark's number, and each list's element.
cave.markLists = texts => {
  noteMutations(observer.takeRecords());
  adoptForeignSheets(texts);
  const rules = allRules();
  listStyling = styling(rules);
  lists = (listStyling ? longParents() : []).map(parent => {
    const rows = [...parent.children];
    const selectors = restlessSelectors(rules, parent);
    return selectors.length <= MOST_SELECTORS && {
      parent,
      rows,
      places: new Map(rows.map((row, at) => [row, at])),
      touched: new Set(),
      fields: new Map([...parent.querySelectorAll('input, textarea, select')].map(f => [f, fieldState(f)])),
      matched: new Map(selectors.map(selector => [selector, matchesAround(parent, selector)])),
    };
  }).filter(Boolean);
  touchTheRestless();
  numbered = new Map();
  return lists.length ? [++markNumber, ...lists.map(list => list.parent)] : null;
};

function touchTheRestyled({parent, matched}) {
  for (const [selector, before] of matched) {
    const now = matchesAround(parent, selector);
    if (now.length === before.length && now.every((each, at) => each === before[at])) continue;
    const [was, is] = [new Set(before), new Set(now)];
    for (const each of [...before, ...now]) if (was.has(each) !== is.has(each)) shake(each);
  }
}

// What is left of these runs of rows, without the touched ones and their neighbours.
function untouchedOf(runs, haveFieldsChanged) {
  noteMutations(observer.takeRecords());
  if (lists.length && styling(allRules()) !== listStyling) lists = [];
  touchTheRestless();
  for (const list of lists) {
    touchTheRestyled(list);
    for (const [field, state] of haveFieldsChanged ? list.fields : []) if (fieldState(field) !== state) touch(field);
  }
  const left = [];
  for (let [number, start, stop] of lists.length ? runs : []) {
    const inside = [...lists[number].touched].filter(at => at >= start - 1 && at <= stop);
    for (const at of [...inside.sort((one, other) => one - other), stop + 1]) {
      if (start < at - 1) left.push([number, start, at - 1]);
      start = at + 2;
    }
  }
  return left;
}

for (const type of ['load', 'error', 'scroll', 'toggle']) {
  document.addEventListener(type, ({target}) => touch(target), true);
}
