// Finds what the page's style rules show only under the pointer or with the focus.
const WAKES = /(?<!\\):(hover|focus(?:-within|-visible)?)(?![\w-])/g;
const UNLESS_WOKEN = /:not\(:(hover|focus(?:-within|-visible)?)\)/g;
const SHOWS_OR_HIDES = /^(display|visibility|opacity|(max-)?(height|width)|grid-template-rows|transform|translate|scale|clip(-path)?|left|right|top|bottom|filter)$/;
// The rules of another origin cannot be read, so there a menu is known by its shape.
const LIKELY_MENU = {
  target: ':is(nav, header) li:not(:has(> a[href], > button)) > :is(ul, div):has(a[href])', trigger: 'li',
};
const MOST_REVEALED = 4000;
const MOST_RULES = 400;

let revealed = {number: 0, pairs: []};
const rulesBySheet = new WeakMap();
const onceConcealed = new WeakSet();
const shownByFocus = new WeakSet();

// The compound selector that ends at this place: `li.menu` of `nav > li.menu:hover ul`.
function compoundBefore(selector, end) {
  let [at, depth] = [end, 0];
  for (; at > 0; at--) {
    const letter = selector[at - 1];
    if (selector[at - 2] === '\\') continue;
    if (')]'.includes(letter)) depth++;
    else if ('(['.includes(letter) ? depth-- === 0 : !depth && ' >+~,'.includes(letter)) break;
  }
  return selector.slice(at, end).replace(WAKES, '') || '*';
}

function splitList(list) {
  const parts = [''];
  let depth = 0;
  for (const [piece] of list.matchAll(/\\.|"[^"]*"|[^]/g)) {
    depth += Number(piece === '(') - Number(piece === ')');
    if (piece === ',' && !depth) parts.push('');
    else parts[parts.length - 1] += piece;
  }
  return parts;
}

const isSelector = text => !text.includes('::') && CSS.supports(`selector(${text})`);

function* revealingRules(list, style) {
  if (![...style].some(name => SHOWS_OR_HIDES.test(name))) return;
  const hides = style.display === 'none' || style.visibility === 'hidden' || style.opacity === '0';
  for (const written of splitList(list)) {
    const selector = written.trim().replace(UNLESS_WOKEN, ':$1');
    if (hides && selector === written.trim()) continue;
    const target = selector.replace(WAKES, ':is(*)');
    for (const found of [...selector.matchAll(WAKES)].reverse()) {
      const trigger = found[1] === 'hover' ? compoundBefore(selector, found.index) : null;
      if (isSelector(target) && isSelector(trigger ?? '*')) yield {target, trigger};
    }
  }
}

// With those of the rule that it is nested in.
const selectorsOf = ({selectorText: own}, outer) =>
  (own && outer ? own.replace(/(?<!\\)&/g, () => `:is(${outer})`) : own ?? outer);

function* rulesIn(holder, outer) {
  for (const rule of holder.cssRules) {
    if (rule.media?.length && !matchMedia(rule.media.mediaText).matches) continue;
    const list = selectorsOf(rule, outer);
    if (list && /:hover|:focus/.test(list) && rule.style) yield* revealingRules(list, rule.style);
    if (rule.styleSheet) yield* rulesOf(rule.styleSheet);
    else if (rule.cssRules?.length) yield* rulesIn(rule, list);
  }
}

function rulesOf(sheet) {
  try {
    const stamp = `${sheet.cssRules.length} ${innerWidth}`;
    if (rulesBySheet.get(sheet)?.stamp !== stamp) rulesBySheet.set(sheet, {stamp, rules: [...rulesIn(sheet)]});
    return rulesBySheet.get(sheet).rules;
  } catch {
    return [LIKELY_MENU];
  }
}

function triggerOf(target, selector) {
  const [, ...above] = upFrom(target);
  const holder = above.find(each => each.matches(selector));
  for (const each of [target, ...above.slice(0, 4)]) {
    if (each === holder) break;
    for (let before = each, n = 0; n < 3 && (before = before.previousElementSibling); n++) {
      const found = !holder && (before.matches(selector) ? before : before.querySelector(selector));
      if (found && !target.matches(selector)) return found;
    }
  }
  return holder ?? (target.matches(selector) ? target : null);
}

function isConcealed(element, trigger) {
  if (!element.checkVisibility({opacityProperty: true, visibilityProperty: true})) return true;
  const [box, frame] = [element, trigger ?? element.parentElement ?? element].map(each => each.getBoundingClientRect());
  const isApart = box.top >= frame.bottom || box.bottom <= frame.top || box.left >= frame.right || box.right <= frame.left;
  const {clip, clipPath, filter} = getComputedStyle(element);
  return isApart || Math.min(box.width, box.height) < 3 || box.right + scrollX <= 0 || box.bottom + scrollY <= 0 ||
    clip !== 'auto' || clipPath !== 'none' || filter.includes('opacity(0)');
}

// Pairs in one flat list: what is pointed at (null for the focus), and what that shows.
function revealedPairs() {
  const pairs = [];
  for (const root of knownRoots.slice(0, MOST_ROOTS)) {
    const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].filter(sheet => !sheet.disabled);
    const rules = [...new Set(sheets.flatMap(rulesOf))];
    if (!rules.length) continue;
    const targets = [...root.querySelectorAll(rules.map(rule => rule.target).join())];
    const inUse = targets.length > rules.length ? rules.filter(rule => root.querySelector(rule.target)) : rules;
    for (const target of targets) {
      if (pairs.length >= MOST_REVEALED * 2) return pairs;
      if (!target.textContent.trim() && !target.matches(INTERACTIVE) && !target.querySelector(INTERACTIVE)) continue;
      const matching = inUse.slice(0, MOST_RULES).filter(rule => target.matches(rule.target));
      const triggers = matching.filter(rule => rule.trigger).map(rule => triggerOf(target, rule.trigger));
      const trigger = triggers.find(each => each && each !== target) ?? triggers.find(Boolean) ?? null;
      const byFocus = matching.some(rule => !rule.trigger);
      const around = trigger && trigger !== target ? trigger : target.parentElement;
      if (!(trigger || byFocus) || !around?.checkVisibility({visibilityProperty: true})) continue;
      // It is remembered, so that a menu keeps its trigger while it is open.
      if (!onceConcealed.has(target) && !isConcealed(target, trigger === target ? null : trigger)) continue;
      onceConcealed.add(target);
      const onlyByFocus = byFocus && (!trigger || (trigger === target && !boxesOf(target).some(box => box.width > 3 && inView(box))));
      if (onlyByFocus) shownByFocus.add(target);
      pairs.push(onlyByFocus ? null : trigger, target);
    }
  }
  return pairs;
}

// Their number and then the pairs, or null if they are those of the `known` number.
cave.reveals = known => {
  const pairs = revealedPairs();
  if (!isSameList(pairs, revealed.pairs)) revealed = {number: revealed.number + 1, pairs};
  return revealed.number === known ? null : [revealed.number, ...pairs];
};

// A link that skips to the content, say, shows only once it has the focus.
cave.wake = node => {
  const element = elementOf(node);
  if ([...upFrom(element)].some(each => shownByFocus.has(each))) element.focus();
};
