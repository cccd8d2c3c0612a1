// The style rules in force, and the elements that they may have come to apply to, or ceased to.
const BY_STATE_OR_PLACE = /[+~]|:(?!(root|not|is|where|link|any-link)(?![\w-]))/;
const PAINTS = /^(background(?!-image|.*(url|gradient|var)\()|outline|(box|text)-shadow|transition|z-index|fill|stroke|border-[\w-]*(color|radius))/;
// What is inside an element feels these only as a change of its size or place.
const STAYS = /^(margin|padding|border(?!-collapse|-spacing)|(min-|max-)?(width|height)|top|right|bottom|left|inset|position|overflow(-[xy])?:|transform|translate|flex|grid|gap|order|scroll|will-change)/;
const COUNTS = /(^| )counter-/;
const NAME = String.raw`(?:\\[\da-f]+ ?|\\.|[\w\u0080-\uffff-])+`;
const CLASS = new RegExp(String.raw`\.${NAME}`, 'g');
const TOKEN = new RegExp(String.raw`[.#]${NAME}|(\[${NAME})(?:"(?:\\.|[^"])*"|[^\]])*\]`, 'g');
const INNERMOST_CALL = /:[\w-]+\((?:\\.|[^()\\])*\)/g;
const ANY = ':is(*)';

const foreignSheets = new Map(); // by address: our copies of those that scripts cannot read

const applies = ({disabled, media}) => !disabled && (!media?.length || matchMedia(media.mediaText).matches);

// Each rule in force, with its whole selector. A sheet that cannot be read comes as its address.
function* rulesInForce(holder, outer) {
  let rules;
  try {
    rules = holder.cssRules;
  } catch {
    rules = foreignSheets.get(holder.href)?.cssRules;
    if (!rules) yield {unread: holder.href};
  }
  for (const rule of rules ?? []) {
    if (!applies(rule) || rule instanceof CSSKeyframesRule) continue;
    const list = selectorsOf(rule, outer);
    yield {rule, list};
    if (rule.styleSheet ?? rule.cssRules?.length) yield* rulesInForce(rule.styleSheet ?? rule, list);
  }
}

const sheetsOf = root => [...root.styleSheets, ...root.adoptedStyleSheets].filter(applies);
const allRules = () => sheetsOf(document).flatMap(sheet => [...rulesInForce(sheet)]);

function adoptForeignSheets(texts) {
  for (const [address, text] of Object.entries(texts)) {
    if (text.includes('@import')) continue; // a copy would drop it
    foreignSheets.set(address, new CSSStyleSheet());
    foreignSheets.get(address).replaceSync(text);
  }
}

// In order, by their text. Null if they cannot all be followed by their selectors.
function styling(known) {
  const found = new Map();
  for (const {rule, list} of allRules()) {
    if (!rule || rule.constructor.name === 'CSSScopeRule') return null;
    if (!rule.style && (rule.cssRules || rule.styleSheet)) continue;
    const declared = list && rule.style ? rule.style.cssText : rule.cssText; // such as a font
    const text = `${list}{${declared}`;
    found.delete(text); // of two alike, the later counts
    found.set(text, known?.get(text) ?? {list: list ?? ':root', declared});
  }
  return found;
}

// 'nothing' that the view depends on, the element 'alone', or the 'whole' of it.
function reachOf(declarations) {
  const felt = declarations.filter(each => each && !PAINTS.test(each));
  return !felt.length ? 'nothing' : felt.every(each => STAYS.test(each)) ? 'alone' : 'whole';
}

function withoutCalls(selector, instead) {
  for (let before; before !== selector;) [before, selector] = [selector, selector.replace(INNERMOST_CALL, '\0')];
  return selector.replaceAll('\0', instead);
}

// Each stands for the elements that the rule styles, or whose generated content it does.
function selectorsIn(rule) {
  return (rule.selectors ??= splitList(rule.list).flatMap(written => {
    const selector = written.trim().replace(/(?<!\\)::[^()]*(\(.*\))?$/, ANY);
    const reach = reachOf(rule.declared.split(/(?<=;) /));
    const bare = selector.replace(/\[[^\]]*\]/g, '');
    const plain = withoutCalls(bare, '');
    const subject = compoundBefore(plain, plain.length);
    return reach === 'nothing' ? [] : {
      selector,
      key: subject.match(CLASS)?.[0] ?? /^[\w-]+(?![\w|\\-])/.exec(subject)?.[0],
      reach: COUNTS.test(rule.declared) ? 'page' : reach,
      isRestless: BY_STATE_OR_PLACE.test(bare.replace(/\\./g, '')),
      classes: plain.toLowerCase().match(CLASS) ?? [],
    };
  }));
}

function matching(selector, root = document) {
  try {
    return [...root.querySelectorAll(selector)];
  } catch {
    return []; // it is for a shadow tree, or for another browser
  }
}

const classTokens = text => (text ?? '').split(/\s+/).filter(Boolean).map(name => `.${CSS.escape(name.toLowerCase())}`);

function classesIn(element) {
  const written = [element, ...element.querySelectorAll('[class]')].map(each => each.getAttribute('class'));
  return [...new Set(written)].flatMap(classTokens);
}

// The selectors that can match anew with no change to the element or an ancestor, and those
// whose elements are counted. One that needs a class that the page has never had matches nothing.
function watchedSelectors(rules, classes) {
  const found = new Map();
  for (const rule of rules.values()) {
    for (const each of /[:+~]/.test(rule.list) || COUNTS.test(rule.declared) ? selectorsIn(rule) : []) {
      if (!(each.isRestless || each.reach === 'page') || !each.classes.every(name => classes.has(name))) continue;
      const reaches = [each.reach, found.get(each.selector)?.reach];
      found.set(each.selector, {...each, reach: ['page', 'whole', 'alone'].find(reach => reaches.includes(reach))});
    }
  }
  return [...found.values()];
}

function oneSided(before, now) {
  if (isSameList(before, now)) return [];
  const [was, is] = [new Set(before), new Set(now)];
  return [...before, ...now].filter(each => was.has(each) !== is.has(each));
}

// The elements at or below this one that rules may reach, with or without these classes, ids and
// attributes. `changed` has those of every element.
function* reachedThrough(element, tokens, changed, rules) {
  const mentions = text => tokens.some(token => text.toLowerCase().includes(token));
  const loosened = text => withoutCalls(text, ANY)
    .replace(TOKEN, (token, attribute) => (changed.has((attribute ?? token).toLowerCase()) ? ANY : token));
  for (const rule of rules.values()) {
    for (const {selector, reach, isRestless} of mentions(rule.list) ? selectorsIn(rule) : []) {
      if (isRestless) continue;
      const subject = compoundBefore(selector, selector.length);
      const above = selector.slice(0, -subject.length);
      const names = text => [...text.matchAll(TOKEN)].some(([token, attribute]) => tokens.includes((attribute ?? token).toLowerCase()));
      if (names(subject) && isSelector(loosened(selector)) && element.matches(loosened(selector))) yield [element, reach];
      if (!names(above) && !(subject.includes('(') && names(subject))) continue;
      for (const each of matching(loosened(above) + withoutCalls(subject, ANY), element)) yield [each, reach];
    }
  }
}
