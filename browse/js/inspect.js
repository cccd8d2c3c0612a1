// Measures one element as a person meets it. Elements leave this world as places in `noted`.
const PICTURES = 'img, video, canvas, svg, iframe, object, embed, picture';
const PROBES = [.5, .1, .3, .7, .9].flatMap(across => [.5, .2, .8].map(down => [across, down]));
const MOST_WALKED = 30000;

let noted = [];
let isTouring = false; // the window is put back once, after all the measuring
const note = element => (element ? noted.push(element) - 1 : null);
cave.noted = at => noted[at];

function* everyElement(root = document) {
  for (const each of root.querySelectorAll('*')) {
    yield each;
    if (each.shadowRoot) yield* everyElement(each.shadowRoot);
  }
}

const isSeen = element => element.checkVisibility({visibilityProperty: true, opacityProperty: true, contentVisibilityAuto: true});
const opacityOf = element => [...upFrom(element)].reduce((product, each) => product * getComputedStyle(each).opacity, 1);
const ownTexts = element => [...element.childNodes].filter(node => node instanceof Text && node.data.trim());

// The panes are put back within the same task, so no frame is drawn and nothing loads lazily.
function withScrolledTo(node, share, measure) {
  const {holders, isFixed} = holdersOf(elementOf(node));
  const panes = holders.slice(node instanceof Element ? 1 : 0)
    .filter(([each, style]) => /auto|scroll/.test(style.overflow) && !givesItsOverflowToTheWindow(each)).map(([each]) => each);
  const root = rootScroller();
  const moved = [...panes, ...(isFixed ? [] : [root])].map(pane => ({pane, left: pane.scrollLeft, top: pane.scrollTop}));
  try {
    for (const {pane} of moved) {
      const [box] = boxesOf(node);
      const view = pane === root ? {left: 0, top: 0, right: innerWidth, bottom: innerHeight} : paddingBox(pane);
      const by = (start, end) => box[start] - view[start] - (view[end] - view[start] - box[end] + box[start]) * share;
      if (box) pane.scrollBy({left: box.left < view.left || box.right > view.right ? by('left', 'right') : 0, top: by('top', 'bottom'), behavior: 'instant'});
    }
    return measure();
  } finally {
    for (const {pane, left, top} of moved) if (pane !== root || !isTouring) pane.scrollTo({left, top, behavior: 'instant'});
  }
}

// Each scroll costs a pass over the page, so neighbours are measured without going back.
function touring(measure) {
  const start = {left: scrollX, top: scrollY, behavior: 'instant'};
  isTouring = true;
  try {
    return measure();
  } finally {
    isTouring = false;
    rootScroller().scrollTo(start);
  }
}

// What lies over the element where it stands now, and over which share of it. Null if out of view.
function coverNow(element) {
  const [box] = boxesOf(element);
  const covers = new Map();
  let probed = 0;
  for (const [across, down] of box ? PROBES : []) {
    const [x, y] = [box.left + box.width * across, box.top + box.height * down];
    const hit = hitAt(element, x, y);
    if (!hit) continue;
    const isOwn = [element, ...standInsOf(element)].some(each => isWithin(each, hit, x, y));
    if (isOwn && across === .5 && down === .5 && !covers.size) return {share: 0};
    // Where it is clipped, or takes no pointer, what is hit does not lie over it.
    if (!isOwn && !element.getRootNode().elementsFromPoint(x, y).includes(element)) continue;
    probed++;
    if (!isOwn) covers.set(hit, (covers.get(hit) ?? 0) + 1);
  }
  const [[top] = []] = [...covers].sort((one, other) => other[1] - one[1]);
  return probed ? {cover: top, share: [...covers.values()].reduce((sum, each) => sum + each, 0) / probed} : null;
}

// What a person can scroll out from under, such as a sticky header, does not count.
function coverOf(element) {
  const isWhole = ({left, top, right, bottom}) => left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
  let least = isWhole(element.getBoundingClientRect()) ? coverNow(element) : null;
  for (const share of [.2, .5, 0, 1]) {
    if (least?.share === 0) break;
    const found = withScrolledTo(element, share, () => coverNow(element));
    if (found && found.share < (least?.share ?? 2)) least = found;
  }
  return least?.share ? {...least, cover: layerOf(least.cover, element)} : null;
}

// The part of a cover that was put there: the outermost positioned box that leaves the element out.
function layerOf(hit, element) {
  const apart = [...upFrom(hit)].filter(each => !contains(each, element));
  const floats = each => /absolute|fixed|sticky/.test(getComputedStyle(each).position);
  const lifted = each => getComputedStyle(each).position !== 'static' || holdsFixed(getComputedStyle(each));
  return apart.findLast(floats) ?? apart.findLast(lifted) ?? hit;
}

const isPainted = style => rgbaOf(style.backgroundColor)[3] > 0 || style.backgroundImage !== 'none';

const isInvisible = element => opacityOf(element) < .05 || !(
  isPainted(getComputedStyle(element)) || floatingPseudos(element).some(isPainted) || element.innerText?.trim() ||
  element.matches(PICTURES) || element.querySelector(PICTURES));

function defiesMeasure(layer) {
  const style = getComputedStyle(layer);
  return layer.matches(PICTURES) || style.backgroundImage !== 'none' || floatingPseudos(layer).some(isPainted) ||
    style.mixBlendMode !== 'normal' || style.filter !== 'none' || style.boxShadow.includes('inset') && /\d{2}px inset/.test(style.boxShadow);
}

// The contrast with what is really behind the text, or null over a picture, a gradient or a filter.
function contrastOf(element, node, decorations = []) {
  return withScrolledTo(node, .5, () => {
    const [box] = boxesOf(node);
    if (!box) return null;
    const [x, y] = [box.left + Math.min(box.width / 2, 20), box.top + box.height / 2];
    const roots = new Set([...upFrom(element)].map(each => each.getRootNode()));
    const stack = [...new Set([...roots].flatMap(root => root.elementsFromPoint(x, y)))];
    const at = stack.findIndex(each => contains(each, element));
    if (at < 0) return null;
    const unhit = [...upFrom(element)].filter(each => each !== stack[at] && contains(stack[at], each));
    const layers = [...new Set([...unhit, ...stack.slice(at), document.body, document.documentElement])].filter(Boolean);
    const isAround = each => (({left, right, top, bottom}) => x > left && x < right && y > top && y < bottom)(each.getBoundingClientRect());
    const solid = layers.findIndex(each => rgbaOf(getComputedStyle(each).backgroundColor)[3] === 1);
    const showing = solid < 0 ? layers : layers.slice(0, solid + 1);
    const isFiltered = [...upFrom(element)].some(each => getComputedStyle(each).filter !== 'none');
    if (isFiltered || showing.some(defiesMeasure) || decorations.some(each => !contains(each, element) && isAround(each))) return null;
    const isHidden = stack.slice(0, at).some(each => !contains(element, each) && !isInvisible(each));
    return {...contrastOver(element, layers), ground_of: note(layers[solid]), isHidden};
  });
}

// A hit test passes through these, though they are painted.
const isDecoration = (element, style) => style.pointerEvents === 'none' && /absolute|fixed/.test(style.position) &&
  (isPainted(style) || element.matches(PICTURES)) && isSeen(element);

// The outermost element that keeps this one from showing, and the property that does it.
function hiderOf(element) {
  const family = [...upFrom(element)].map(each => [each, getComputedStyle(each)]);
  for (const [name, value] of [['display', 'none'], ['opacity', '0'], ['content-visibility', 'hidden']]) {
    const [hider] = family.findLast(([, style]) => style.getPropertyValue(name) === value) ?? [];
    if (hider) return {by: note(hider), property: name, value};
  }
  for (const [name, value] of [['visibility', 'hidden'], ['pointer-events', 'none']]) {
    const end = family.findIndex(([, style]) => style.getPropertyValue(name) !== value);
    if (end) return {by: note(family.at(end < 0 ? -1 : end - 1)[0]), property: name, value};
  }
  return null;
}

function firstText(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let seen = 0; seen < 200 && walker.nextNode(); seen++) {
    if (walker.currentNode.data.trim() && boxesOf(walker.currentNode).length) return walker.currentNode;
  }
  return element.matches('input:not([type=checkbox], [type=radio], [type=range]), textarea, select') ? element : null;
}

cave.glance = node => {
  const text = node.matches('textarea, script, style') ? '' : node.innerText ?? node.textContent;
  return {label: labelOf(node), text: squeeze(text.slice(0, 2000)).slice(0, 500)};
};

cave.element = node => (node.isConnected ? elementOf(node) : null);

cave.examine = (node, properties) => {
  noted = [];
  const {x, y, width, height} = node.getBoundingClientRect();
  const style = getComputedStyle(node);
  const shows = boxesOf(node).length > 0;
  const text = shows && firstText(node);
  const decorations = text ? [...everyElement().take(MOST_WALKED)].filter(each => isDecoration(each, getComputedStyle(each))) : [];
  const covered = shows && coverOf(node);
  const cut = shows && (cutOfElement(node) ?? (text && text !== node && textCutOf(text)));
  return {
    box: [x + scrollX, y + scrollY, width, height].map(Math.round),
    computed: properties.map(name => (CSS.supports(name, 'initial') ? style.getPropertyValue(name) : null)),
    hider: hiderOf(node),
    cover: covered ? {by: note(covered.cover), share: covered.share, invisible: isInvisible(covered.cover)} : null,
    cut: cut ? {...cut, by: note(cut.clipper), clipper: null} : null,
    contrast: text ? contrastOf(elementOf(text), text, decorations) ?? {} : null,
    lettered: text ? note(elementOf(text)) : null,
    disabled: isDisabled(node),
    broken: isBroken(node) ? node.currentSrc || node.src : null,
  };
};

// For what no description finds: a CSS selector, or else a part of a text, also of a hidden one.
cave.search = (selector, words) => {
  const all = [...everyElement().take(MOST_WALKED)];
  let found = [];
  try {
    found = all.filter(each => each.matches(selector));
  } catch {
    // It is no selector.
  }
  const says = text => squeeze(text ?? '').toLowerCase().includes(words.toLowerCase());
  if (!found.length && words) {
    found = all.filter(each => !closest(each, 'head, script, style, textarea') &&
      (says(ownTexts(each).map(text => text.data).join('')) || says(each.getAttribute('alt')) || says(each.ariaLabel)));
  }
  noted = [found.find(isSeen) ?? found[0]];
  return found.length;
};
