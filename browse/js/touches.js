// Which elements may have changed since the document was last read whole.
const MOST_TOUCHES = 3000;
const MOST_MATCHING = 6e6; // watched selectors times elements
const MOST_CANDIDATES = 2000; // past this, Chrome's own search is quicker
const SMALL_ELEMENT = 100; // elements in it
const TOUCHING_EVENTS = {load: 'whole', error: 'whole', beforetoggle: 'whole', slotchange: 'whole', scroll: 'alone'};
const CONTAINS = /(^| )container(-type)?:/;
const ONLY_FOR_RULES = /^(class|id|style|data-.*)$/;

let mark = null;
let markNumber = 0; // two sessions may be attached to one tab

const fieldState = field => JSON.stringify([valueOf(field), hiddenStateOf(field)]);
const animationState = ({playState, currentTime}) => (playState === 'running' ? {} : `${playState} ${currentTime}`);
const windowState = () => [innerWidth, innerHeight, devicePixelRatio].join();
const isSmall = element => !element.getElementsByTagName('*')[SMALL_ELEMENT];

// `reach` is one of `reachOf`, or 'page', or 'beside' for a node that another has come or gone next to.
// A component's own rules are not followed, so whatever they may feel touches all of it.
function touch(node, reach) {
  if (!mark || !node || reach === 'nothing') return;
  const {host} = node.getRootNode();
  if (host?.shadowRoot) [node, reach] = [host, 'whole'];
  if (reach === 'alone' && (node.shadowRoot || node.assignedSlot)) reach = 'whole';
  if (reach === 'page' || mark[reach].add(node).size > MOST_TOUCHES) mark = null;
}

const touchByItsSize = element => element && touch(element, isSmall(element) ? 'whole' : 'alone');

function noteTouches(records) {
  for (const record of records) {
    if (!mark) return;
    const {type, target, attributeName: name} = record;
    if (type === 'attributes') {
      if (!mark.written.has(target)) mark.written.set(target, []);
      mark.written.get(target).push([name, record.oldValue]);
      if (++mark.writes > MOST_TOUCHES) mark = null;
    } else if (type === 'characterData') {
      touch(target, 'beside');
    } else {
      touch(target, 'alone');
      for (const node of record.addedNodes) touch(node, 'whole');
      for (const node of [record.previousSibling, record.nextSibling]) touch(node, 'beside');
    }
  }
}

// What selectors may name of an attribute's old value and its new one.
function tokensOf(element, name, old) {
  const now = element.getAttribute(name);
  const own = name === 'class' ? oneSided(classTokens(old), classTokens(now))
    : name === 'id' ? [old, now].filter(Boolean).map(id => `#${CSS.escape(id.toLowerCase())}`) : [];
  return [`[${CSS.escape(name.toLowerCase())}`, ...own];
}

function touchTheRewritten() {
  const {written, tokens: changed, rules} = mark;
  const large = new Map();
  [mark.written, mark.writes] = [new Map(), 0];
  for (const [element, writes] of written) {
    const tokens = writes.flatMap(([name, old]) => tokensOf(element, name, old));
    for (const token of tokens) changed.add(token);
    touchByItsSize(element);
    if (isSmall(element)) continue;
    large.set(element, [...new Set(tokens)]);
    for (const [name, old] of writes) {
      const declared = [old, element.getAttribute(name)].map(text => (text ?? '').split(';').map(each => each.trim()));
      if (name === 'style' || !ONLY_FOR_RULES.test(name)) touch(element, name === 'style' ? reachOf(oneSided(...declared)) : 'whole');
    }
  }
  for (const [element, tokens] of large) {
    for (const [each, reach] of reachedThrough(element, tokens, changed, rules)) touch(each, reach);
  }
}

function touchTheRuled() {
  const [was, now] = [mark.rules, styling(mark.rules)];
  if (!now) return touch(document, 'page');
  const [olds, news] = [[...was.keys()], [...now.keys()]];
  if (isSameList(olds, news)) return;
  if (!isSameList(olds.filter(text => now.has(text)), news.filter(text => was.has(text)))) return touch(document, 'page');
  [mark.rules, mark.watched] = [now, null];
  for (const text of oneSided(olds, news)) {
    for (const {selector, reach} of selectorsIn(was.get(text) ?? now.get(text))) {
      for (const each of [...matching(selector), ...(mark?.matched.get(selector) ?? [])]) touch(each, reach);
    }
  }
}

// An element that comes, or gains a class, has been touched, so each key is looked up only once.
function matchesOf({selector, reach, key}, {candidates, alone}) {
  if (reach === 'page') return matching(selector).filter(each => each.checkVisibility());
  if (key && !candidates.has(key)) candidates.set(key, matching(key));
  if (!key || candidates.get(key).length > MOST_CANDIDATES) return matching(selector);
  try {
    return [...candidates.get(key), ...alone].filter(each => each.matches?.(selector));
  } catch {
    return [];
  }
}

function touchTheRematched() {
  const noted = mark;
  const {classes, matched, whole, alone} = noted;
  const known = classes.size;
  for (const each of whole) if (isElement(each)) classesIn(each).forEach(name => classes.add(name));
  for (const each of alone) classTokens(each.getAttribute?.('class')).forEach(name => classes.add(name));
  if (!noted.watched || classes.size > known) noted.watched = watchedSelectors(noted.rules, classes);
  for (const watched of noted.watched) {
    const now = matchesOf(watched, noted);
    for (const each of oneSided(matched.get(watched.selector) ?? [], now)) touch(each, watched.reach);
    matched.set(watched.selector, now);
  }
}

// Rules may ask for a container's size.
function touchTheResized() {
  const was = mark.sizes;
  const containers = [...mark.rules.values()].filter(rule => (rule.contains ??= CONTAINS.test(rule.declared))).flatMap(rule => matching(rule.list));
  mark.sizes = new Map(containers.map(each => {
    const isBothWays = /(^| )size/.test(getComputedStyle(each).containerType);
    return [each, `${each.clientWidth} ${isBothWays && each.clientHeight}`];
  }));
  for (const [each, size] of mark.sizes) if (was?.has(each) && was.get(each) !== size) touch(each, 'whole');
}

// What may change with no mutation and no event.
function touchTheRestless() {
  const [was, now] = [mark.animations, new Map(allAnimations().map(each => [each, animationState(each)]))];
  mark.animations = now;
  touchByItsSize(focused());
  for (const each of new Set([...(was?.keys() ?? []), ...now.keys()])) {
    const isPaint = ONLY_PAINT.test(each.transitionProperty ?? '');
    if (was && was.get(each) !== now.get(each)) touch(each.effect?.target, isPaint ? 'alone' : 'whole');
  }
}

// Each compares with the last time, and at the mark only takes note.
const WATCHING = [touchTheResized, touchTheComponents, touchTheRestless];

// Begins to note what is touched. Returns the mark's number, or 0 if that cannot be told. Without
// `texts`, it may ask for those of the sheets that it cannot read.
cave.mark = (texts, elements) => {
  noteMutations(observer.takeRecords());
  adoptForeignSheets(texts ?? {});
  [mark, numbered] = [null, new Map()];
  const rules = document.documentElement && styling();
  if (!rules) return texts ? 0 : allRules().flatMap(each => each.unread ?? []);
  const classes = new Set(classesIn(document.documentElement));
  const watched = watchedSelectors(rules, classes);
  if (watched.length * elements > MOST_MATCHING) return 0;
  mark = {
    whole: new Set(), alone: new Set([document.documentElement]), beside: new Set(), spread: new Set(),
    written: new Map(), writes: 0, tokens: new Set(), rules, classes, window: windowState(),
    watched, candidates: new Map(),
    fields: new Map(knownRoots.flatMap(root => matching('input, textarea, select', root)).map(field => [field, fieldState(field)])),
  };
  mark.matched = new Map(watched.map(each => [each.selector, matchesOf(each, mark)]));
  for (const step of WATCHING) if (mark) step();
  return ++markNumber;
};

// Null if anything may have changed.
function touched(number, haveFieldsChanged, isAskedAgain) {
  noteMutations(observer.takeRecords());
  if (number !== markNumber) return null;
  if (mark?.window !== windowState()) mark = null;
  for (const [field, state] of mark && haveFieldsChanged ? mark.fields : []) {
    if (fieldState(field) !== state) touch(field, 'whole');
  }
  const steps = isAskedAgain ? [] : [touchTheRuled, ...WATCHING, touchTheRematched];
  for (const step of [touchTheRewritten, ...steps]) if (mark) step();
  return mark;
}

const hearTouch = ({type, target}) => touch(target, TOUCHING_EVENTS[type]);

function hearTouches(root) {
  for (const type of Object.keys(TOUCHING_EVENTS)) root.addEventListener(type, hearTouch, true);
}

hearTouches(document);
document.fonts.addEventListener('loadingdone', () => (mark = null));
