// The style rules that can restyle an element while neither it nor an ancestor is changed.
const BY_STATE_OR_PLACE = /[+~]|:(?!(root|not|is|where|link|any-link)(?![\w-]))/;
const PAINTS = /^(background-(?!image)|outline|box-shadow|text-shadow|transition|z-index|fill|stroke|border-.*(color|radius))/;
const DRAWN_PSEUDO = /::(before|after|marker)(?![\w-])/g;

const foreignSheets = new Map(); // by address: our copies of those that scripts cannot read

const pageSheets = () => [...document.styleSheets, ...document.adoptedStyleSheets];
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
    if (!applies(rule)) continue;
    const list = selectorsOf(rule, outer);
    yield {rule, list};
    if (rule.styleSheet ?? rule.cssRules?.length) yield* rulesInForce(rule.styleSheet ?? rule, list);
  }
}

const allRules = () => pageSheets().filter(applies).flatMap(sheet => [...rulesInForce(sheet)]);

function adoptForeignSheets(texts) {
  for (const [address, text] of Object.entries(texts)) {
    if (text.includes('@import')) continue; // a copy would drop it
    foreignSheets.set(address, new CSSStyleSheet());
    foreignSheets.get(address).replaceSync(text);
  }
}

// Equal only if the same rules are in force. Null if they cannot all be followed by their selectors.
function styling(rules) {
  const isScoped = rule => ['CSSContainerRule', 'CSSScopeRule'].includes(rule.constructor.name);
  if (rules.some(({rule}) => !rule || isScoped(rule))) return null;
  const texts = rules.map(({rule, list}) => (rule.style ? `${list}{${rule.style.cssText}}` : ''));
  return [innerWidth, innerHeight, devicePixelRatio, ...texts].join();
}

// `td.total` of `tr:hover > td.total:first-child`.
function subjectOf(selector) {
  let compound = compoundBefore(selector, selector.length);
  for (let before; before !== compound;) [before, compound] = [compound, compound.replace(/(?<!\\)\([^()]*\)/g, '')];
  return compound.replace(/(?<!\\):[\w-]+/g, '') || '*';
}

// Those whose subject may be in this element, or be it or an ancestor of it.
function restlessSelectors(rules, element) {
  const classed = [...element.querySelectorAll('[class]')].map(each => each.getAttribute('class'));
  const classes = new Set([...new Set(classed)].flatMap(each => each.split(/\s+/)));
  const found = new Set();
  for (const {rule, list} of rules) {
    if (!list || !rule.style || !/[:+~]/.test(list) || [...rule.style].every(name => PAINTS.test(name))) continue;
    for (const written of splitList(list)) {
      const selector = written.trim().replace(DRAWN_PSEUDO, ':is(*)');
      if (!BY_STATE_OR_PLACE.test(selector.replace(/\\.|\[[^\]]*\]/g, '')) || !isSelector(selector)) continue;
      const subject = isSelector(subjectOf(selector)) ? subjectOf(selector) : '*';
      const plainClass = /^[\w-]*\.([\w-]+)(?![\w\\-])/.exec(subject)?.[1];
      const isInside = (!plainClass || classes.has(plainClass)) && element.querySelector(subject);
      if (isInside || element.closest(subject)) found.add(selector);
    }
  }
  return [...found];
}

const matchesAround = (element, selector) =>
  [...[...upFrom(element)].filter(each => each.matches(selector)), ...element.querySelectorAll(selector)];
