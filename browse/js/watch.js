// Watches a document: has it changed, is it quiet, and what did it say in passing?
const LIVE = '[role=alert], [role=status], [role=log], [aria-live]:not([aria-live=off]), output';
const POPUP = '[role=listbox], [role=menu], [role=dialog], dialog';
const NO_MESSAGE = `input, textarea, [contenteditable], ${POPUP}`;
const RESTLESS_AFTER = 3; // batches of unprompted changes make a node a clock or a ticker
const LONGEST_TIMER = 3000; // longer ones are timeouts and reminders, not steps of the action
const ANIMATION_TICK = 50; // a timer this quick moves things by their style alone
const TALLEST_TOAST = 250;
const USER_INVALID = CSS.supports('selector(:user-invalid)') ? ':user-invalid' : ':invalid';
const MOST_CHILDREN = 24;
const MOST_ROOTS = 2000;
const LOAD_BATCHES = 10;
const LONGEST_MESSAGE = 300;
const ONLY_PAINT = /color|shadow|background|outline|border|fill|stroke|filter|decoration/;

let phase = 'load';
let mutations = 0;
let changedAt = 0;
let writtenAt = 0;
let changedSinceAsked = false;
let announced = false;
let earlierAnimations = new WeakSet();
const batches = new WeakMap();
const observed = new WeakSet();
const messages = new Map();
const numbers = new WeakMap();
let lastNumber = 0;
let knownRoots = [document];

const observer = new MutationObserver(noteMutations);

function observe(root) {
  if (observed.has(root)) return;
  observed.add(root);
  observer.observe(root, {subtree: true, childList: true, attributeOldValue: true, characterData: true});
}

function noteMutations(records) {
  if (!records.length) return;
  mutations += records.length;
  noteTouches(records);
  noteComings(records);
  changedAt = performance.now();
  const isNews = ({type, target}) => type !== 'attributes' && !(batches.get(elementOf(target)) >= RESTLESS_AFTER);
  if (records.some(isNews)) writtenAt = changedAt;
  for (const target of new Set(records.map(record => elementOf(record.target)))) {
    if (!target) continue;
    const count = batches.get(target) ?? 0;
    if (phase !== 'action') batches.set(target, count + 1);
    if (count < (phase === 'load' ? LOAD_BATCHES : RESTLESS_AFTER)) changedSinceAsked = true;
  }
  if (phase !== 'load') records.slice(0, 30).forEach(noteMessage);
}

// Toasts may be gone by the next look, so their text is taken down as they appear.
function noteMessage({type, target, addedNodes}) {
  const element = elementOf(target);
  if (!element?.isConnected) return;
  const live = closest(element, LIVE);
  if (!live && phase !== 'action') return;
  const added = [...addedNodes].slice(0, 3).filter(node => node instanceof HTMLElement);
  for (const candidate of live ? [live] : [...added, element]) {
    if (!candidate.isConnected || candidate.childElementCount > MOST_CHILDREN) continue;
    if (candidate.textContent.length > LONGEST_MESSAGE * 2 || !candidate.textContent.trim()) continue;
    if ([...candidate.querySelectorAll(NO_MESSAGE)].some(each => each.checkVisibility())) continue;
    if (!live && closest(candidate, POPUP)) continue;
    if (!live && !candidate.matches(LIVE) && !candidate.querySelector(LIVE)) {
      const floats = [...upFrom(candidate)].slice(0, 3)
        .some(each => getComputedStyle(each).position === 'fixed');
      if (!floats || (type === 'attributes' && candidate.querySelector('a, button, input'))) continue;
    }
    const onlySpoken = candidate.offsetWidth === 1 && candidate.offsetHeight === 1;
    if (!onlySpoken && shownText(candidate) && candidate.offsetHeight < TALLEST_TOAST) {
      say(type === 'attributes' ? 'restyled' : 'toast', shownText(candidate), candidate);
    }
  }
}

const shownText = element =>
  (element.checkVisibility({visibilityProperty: true}) && !isPutAway(element) ? squeeze(element.innerText ?? '') : '');

// What is transparent, flat or off the page, and not on its way in.
function isPutAway(element) {
  const {right, bottom, height} = element.getBoundingClientRect();
  const isOff = right + scrollX <= 0 || bottom + scrollY <= 0 || !height;
  if (!isOff && element.checkVisibility({opacityProperty: true})) return false;
  return ![...upFrom(element)].slice(0, 4).some(each => each.getAnimations().some(isMoving));
}

function say(kind, said, source) {
  const text = squeeze(said).slice(0, LONGEST_MESSAGE);
  if (!text || messages.size >= 20) return;
  messages.set(text, {kind: messages.get(text)?.kind === 'toast' ? 'toast' : kind, source});
  announced ||= !/(…|\.\.\.)$|^\S+ing$/.test(text); // "Saving…" promises more
}

// What a step clicks in was a menu, and no message.
addEventListener('pointerdown', event => {
  for (const [text, {source}] of messages) {
    if (source instanceof Element && source.contains(event.target) && !closest(source, LIVE)) messages.delete(text);
  }
}, true);

function tell(question) {
  let answer = '1';
  const hear = event => (answer = event.detail);
  performance.addEventListener('cavebrowse-answer', hear);
  performance.dispatchEvent(new CustomEvent('cavebrowse-ask', {detail: question}));
  performance.removeEventListener('cavebrowse-answer', hear);
  return String(answer);
}

function askPage(question) {
  const [opaque, ...timers] = tell(question).split(';').filter(Boolean);
  const numbers = timers.map(timer => timer.split(',').map(Number));
  return {
    opaque: opaque !== '0',
    timers: numbers.map(([delay, left, repeats]) => ({delay, left, repeats})),
  };
}

// Each shadow root keeps its animations to itself.
const allAnimations = () => knownRoots.slice(0, MOST_ROOTS).flatMap(root => root.getAnimations());

function isMoving(animation) {
  if (animation.playState !== 'running' || ONLY_PAINT.test(animation.transitionProperty ?? '')) {
    return false;
  }
  return animation.effect?.getComputedTiming().endTime < 1500;
}

cave.arm = () => {
  noteMutations(observer.takeRecords());
  observe(document);
  [phase, changedSinceAsked, announced, guard] = ['action', false, false, null];
  earlierAnimations = new WeakSet(allAnimations());
  askPage(phase);
};

cave.disarm = () => {
  phase = 'idle';
  guard = null;
  askPage(phase);
};

// A timer that repeats matters only while it writes, as a progress count does and a caret does not.
function matters({delay, left, repeats}) {
  const active = delay <= ANIMATION_TICK ? changedAt : writtenAt;
  if (repeats && performance.now() - active > delay + 50) return false;
  return left >= 0 && delay <= LONGEST_TIMER;
}

cave.quiet = async painted => {
  // What the input itself changed is already there; only what comes after it shows unrest.
  noteMutations(observer.takeRecords());
  if (painted) {
    changedSinceAsked = false;
    await nextFrame();
    await nextTask();
  }
  const animated = allAnimations().some(a => !earlierAnimations.has(a) && isMoving(a));
  const rendering = changedSinceAsked || (painted && animated) || awaitsPermission();
  changedSinceAsked = false;
  const timers = askPage('report').timers.filter(matters);
  return {rendering, announced, timers};
};

cave.expectsMore = () => tell('soon') !== '0' || allAnimations().some(isMoving) ||
  performance.now() - writtenAt < CALM_MS;

cave.takeMessages = () => {
  noteUnanswered();
  const taken = [...messages]
    .filter(([text, {source}]) => !source || !shownText(source).includes(text))
    .map(([text, {kind}]) => [text, kind]);
  messages.clear();
  return taken;
};

function numberOf(node) {
  if (node && !numbers.has(node)) numbers.set(node, ++lastNumber);
  return numbers.get(node) ?? 0;
}

const valueOf = field => [field.value, field.checked, [...(field.selectedOptions ?? [])].map(o => o.index)];
const hiddenStateOf = field => [field.indeterminate, field.validity.valid, field.matches(USER_INVALID)];

// The fields of FramePrint in fingerprint.py.
cave.fingerprint = () => {
  noteMutations(observer.takeRecords());
  const {roots, fields, players, size} = takeCensus();
  knownRoots = roots;
  document.documentElement?.getBoundingClientRect(); // brings Chrome's counters up to date
  const played = players.filter(player => player.controls).map(stateOfPlayer);
  return [
    [location.href.split('#')[0], document.designMode, Boolean(document.fullscreenElement), ...played].join(' '),
    mutations,
    JSON.stringify(fields.map(valueOf)),
    JSON.stringify(fields.map(hiddenStateOf)),
    document.hasFocus() ? numberOf(focused()) : -1,
    ...size,
    played.includes(IN_USE) || askPage('report').opaque,
    CSS.supports('interactivity', 'inert') ? 'interactivity' : '',
    location.href.split('#').slice(1).map(part => `#${part}`).join(''),
  ];
};

cave.hasWords = () => /[\p{L}\p{N}]/u.test(document.body?.innerText ?? '');
cave.focusedNode = () => focused();

// The browser's own "Please fill out this field" is in no tree.
addEventListener('invalid', ({target}) => {
  const label = target.labels?.[0]?.innerText || target.ariaLabel || target.name || '';
  if (phase === 'action') say('invalid', `${label.replace(/[:*\s]+$/, '')}: ${target.validationMessage}`);
}, true);
// Chrome leaves `content-visibility: auto` sections out of the tree until they are scrolled to. An
// animation overrides the style without touching the DOM.
addEventListener('contentvisibilityautostatechange', ({target, skipped}) => {
  if (!skipped) return;
  target.animate({contentVisibility: ['visible', 'visible']}, {fill: 'forwards'});
  changedSinceAsked = true;
}, true);
addEventListener('scroll', ({target}) => {
  changedAt = performance.now();
  if (target !== document) mutations++; // what a pane clips has changed
}, true);

function whenParsed() {
  // A lazy frame far down the page would be read as empty.
  for (const frame of document.querySelectorAll('iframe[loading=lazy]')) frame.loading = 'eager';
  observe(document); // not sooner, since observing the parser's work would only slow it down
}

if (document.readyState === 'loading') addEventListener('DOMContentLoaded', whenParsed);
else whenParsed();
