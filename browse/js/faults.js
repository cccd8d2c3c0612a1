// Finds what a person would call broken. In doubt it says nothing: pages hide and overlap on purpose.
const CONTROLS = 'a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=link],' +
  '[role=checkbox], [role=switch], [role=tab], [role=menuitem], [role=combobox]';
const POPUPS = ':popover-open, dialog, [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=tooltip]';
const SPECK = 4; // pixels; smaller things are there for screen readers
const MOSTLY = .6;
const LEAST_CONTRAST = 2.5;
const LEAST_STRONG_CONTRAST = 1.6; // bold or large letters stay legible for longer
const STRETCH_SLACK = 64; // pixels of padding between a wrapper's edge and what stretches it
const MOST_OF_A_KIND = 200;
const FAULT_MS = 8000;

const isBroken = element => element instanceof HTMLImageElement && element.complete &&
  !element.naturalWidth && Boolean(element.currentSrc || element.getAttribute('src'));

const isOffThePage = box => getComputedStyle(document.documentElement).direction !== 'rtl' && box.right + scrollX <= 0 || box.bottom + scrollY <= 0;

let masked = new WeakMap();

function isMasked(element) {
  if (element && !masked.has(element)) {
    const style = getComputedStyle(element);
    masked.set(element, element.inert || style.clip !== 'auto' || style.clipPath !== 'none' || isMasked(parentOf(element)));
  }
  return masked.get(element) ?? false;
}

function isMeantToShow(element) {
  return isSeen(element) && !isOffThePage(element.getBoundingClientRect()) && !isMasked(element);
}

// Carousels, drawers, folded panels, previews and virtual lists all keep things beyond an edge.
function isCutOnPurpose(element, {clipper, share, room, beyond, sideways}) {
  if (room <= SPECK || closest(element, '[aria-hidden=true], [aria-roledescription]')) return true;
  const style = getComputedStyle(clipper);
  const between = [...upFrom(element)].filter(each => contains(clipper, each));
  const isShortened = each => (own => own.textOverflow !== 'clip' || own.webkitLineClamp !== 'none')(getComputedStyle(each));
  if (between.some(isShortened) || style.maskImage !== 'none') return true;
  const isShifted = each => each !== clipper && (own => own.transform !== 'none' || own.translate !== 'none')(getComputedStyle(each));
  if (between.some(each => each.getAnimations().length)) return true;
  if (clipper === document.documentElement) return share === 0;
  if (clipper.scrollLeft || clipper.scrollTop || between.some(isShifted)) return true;
  const isASlide = each => each !== clipper && each.offsetWidth >= room * .9 &&
    each.previousElementSibling?.offsetTop === each.offsetTop && each.previousElementSibling.offsetWidth === each.offsetWidth;
  if (sideways) return between.some(isASlide) || (share === 0 && beyond > room);
  const opener = clipper.parentElement?.querySelector(':scope > [aria-expanded=false], :scope > * > [aria-expanded=false]');
  return Boolean(opener) || /height/.test(style.transitionProperty) || floatingPseudos(clipper).some(isPainted);
}

// A line's box is taller than its letters, so a little of it may be lost.
function textCutOf(text) {
  const element = elementOf(text);
  const range = new Range();
  range.setStart(text, text.data.search(/\S/));
  range.setEnd(text, text.data.trimEnd().length);
  const boxes = [...range.getClientRects()].filter(box => box.width && box.height);
  const cuts = [...new Set([...boxes.slice(0, 20), ...boxes.slice(-1)])].map(box => cutOf(element, box, true));
  const hurts = cut => cut && (cut.sideways ? cut.beyond > 3 : cut.share < .65);
  const found = cuts.find(hurts);
  // Where some of it shows, the rest is missed.
  return found && {...found, share: found.share || (cuts.some(cut => !cut || cut.share) ? .01 : 0)};
}

function sidewaysFault(elements) {
  const over = sidewaysScroll();
  if (!over) return [];
  const [width, isMirrored] = [document.documentElement.clientWidth, getComputedStyle(document.documentElement).direction === 'rtl'];
  const past = box => (isMirrored ? -box.left - scrollX : box.right + scrollX - width);
  const reach = each => Math.max(past(each.getBoundingClientRect()),
    ...(getComputedStyle(each).overflowX === 'visible' ? ownTexts(each).flatMap(boxesOf).map(past) : []));
  const isFree = each => {
    const {holders, isFixed} = holdersOf(each);
    return !isFixed && holders.slice(1).every(([holder, style]) => style.overflowX === 'visible' || givesItsOverflowToTheWindow(holder));
  };
  const wide = elements.filter(each => reach(each) > 1 && isFree(each));
  const furthest = wide.reduce((most, each) => Math.max(most, reach(each)), 0);
  const outermost = wide.find(each => reach(each) > furthest - 1);
  // A wrapper is often only stretched by something inside it that will not shrink.
  const insists = each => {
    const styles = each.computedStyleMap();
    const isSet = name => ['px', 'percent'].includes(styles.get(name).unit) && styles.get(name).value > (styles.get(name).unit === 'px' ? width * .8 : 100);
    return ['width', 'min-width'].some(isSet) || /\dpx/.test(styles.get('grid-template-columns'));
  };
  const isRigid = each => (each.matches(PICTURES) ? [each] : ownTexts(each)).flatMap(boxesOf).some(box => past(box) > furthest - STRETCH_SLACK);
  const around = [...upFrom(outermost)].filter(each => wide.includes(each));
  const holder = outermost && (parentOf(around.at(-1)) ?? outermost);
  const near = wide.filter(each => contains(holder, each) && reach(each) > furthest - STRETCH_SLACK);
  const isPlaced = outermost && getComputedStyle(outermost).position === 'absolute';
  const rigid = isPlaced ? null : near.find(isRigid);
  const cause = [...around, ...near].find(insists) ?? rigid?.closest('table, pre') ?? rigid ?? outermost ?? document.documentElement;
  const parent = cause.getBoundingClientRect().width <= width && !ownTexts(cause).length ? parentOf(cause) : null;
  return [{kind: 'sideways', of: note(cause), by: note(parent), pixels: over, width: Math.round(Math.max(cause.scrollWidth, cause.getBoundingClientRect().width))}];
}

function controlFault(control, hasDialog) {
  const [box] = boxesOf(control);
  if (!box || box.width <= SPECK || box.height <= SPECK || !isMeantToShow(control) || closest(control, '[aria-hidden=true]')) return null;
  const cut = cutOf(control, box);
  if (cut && cut.share < MOSTLY) {
    return isCutOnPurpose(control, cut) ? null : {kind: 'clipped', of: control, by: cut.clipper, share: cut.share};
  }
  if (isDisabled(control)) return null;
  const covered = coverOf(control);
  if (!covered || covered.share < MOSTLY) return null;
  cover = covered.cover;
  const popup = closest(cover, POPUPS) ?? [...cover.querySelectorAll(POPUPS)].find(isSeen);
  const fillsTheWindow = cover.offsetWidth >= innerWidth * .9 && cover.offsetHeight >= innerHeight * .9;
  const invisible = isInvisible(cover);
  if ((popup && !contains(popup, control) && isSeen(popup)) || (hasDialog && fillsTheWindow)) return null;
  if (control.matches('input, textarea, select') && isOwnDecoration(control)) return null;
  if (control.href && closest(cover, 'a')?.href === control.href) return null;
  return {kind: 'covered', of: control, by: cover, invisible};
}

function textFault(element, text, decorations, measured) {
  if (element instanceof SVGElement || element.matches('option, script, style') || !isMeantToShow(element)) return null;
  const [box] = boxesOf(text);
  if (!box || box.height <= SPECK || isOffThePage(box)) return null;
  const cut = text === element ? cutOf(element, box) : textCutOf(text);
  const style = getComputedStyle(element);
  if (cut && text !== element && parseFloat(style.textIndent) > -100 && !isCutOnPurpose(element, cut) && cut.share > 0) {
    return {kind: 'cut', of: element, by: cut.clipper, pixels: Math.round(cut.beyond)};
  }
  if (cut || isDisabled(element) || (text !== element && !/[\p{L}\p{N}]/u.test(text.data))) return null;
  if (closest(element, CONTROLS)?.matches(':hover')) return null; // where our own pointer happens to rest
  const isOutlined = style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0;
  if (isOutlined || rgbaOf(style.webkitTextFillColor)[3] === 0 || element.getAnimations().length) return null;
  const least = style.fontWeight >= 600 || parseFloat(style.fontSize) >= 24 ? LEAST_STRONG_CONTRAST : LEAST_CONTRAST;
  const guess = contrastOver(element, [...upFrom(element)]);
  if (guess.ratio >= least) return null;
  const colours = guess.ink + guess.ground;
  measured.set(colours, (measured.get(colours) ?? 0) + 1);
  const found = measured.get(colours) <= MOST_OF_A_KIND && contrastOf(element, text, decorations);
  return found && found.ratio < least && !found.isHidden ? {kind: 'contrast', of: element, ...found} : null;
}

function imageFault(image) {
  const box = image.getBoundingClientRect();
  if (box.width <= SPECK || box.height <= SPECK || !isMeantToShow(image)) return null;
  return cutOf(image, box)?.share === 0 ? null : {kind: 'image', of: image, url: (image.currentSrc || image.src).slice(0, 2000)};
}

function faultsOf(elements, hasDialog) {
  const decorations = elements.filter(each => isDecoration(each, getComputedStyle(each)));
  const [found, measured, began] = [[], new Map(), performance.now()];
  for (const each of elements) {
    if (performance.now() - began > FAULT_MS) return {found, isWhole: false};
    const isFilled = each.matches('input:is([type=text], [type=email], [type=search], [type=number], :not([type])), textarea') && each.value;
    const texts = isFilled ? [each] : ownTexts(each);
    const ofControl = each.matches(CONTROLS) && controlFault(each, hasDialog);
    const isTold = ofControl?.kind === 'clipped' || (found.at(-1)?.kind === 'clipped' && contains(found.at(-1).of, each));
    const ofText = !isTold && texts.values().map(text => textFault(each, text, decorations, measured)).find(Boolean);
    found.push(...[ofControl, ofText, isBroken(each) && imageFault(each)].filter(Boolean));
  }
  return {found, isWhole: true};
}

cave.faults = (hasDialog, isTop) => {
  [noted, masked] = [[], new WeakMap()];
  const all = [...everyElement().take(MOST_WALKED + 1)];
  const elements = all.filter(each => each.checkVisibility());
  const {found, isWhole} = touring(() => faultsOf(elements, hasDialog));
  // Faults with one cause are told once.
  const groups = new Map();
  const causes = [...new Set(found.map(fault => fault.by))];
  for (const fault of found) {
    const key = [fault.kind, fault.kind === 'covered' ? causes.indexOf(fault.by) : fault.by && labelOf(fault.by), fault.ink, fault.ground, fault.url].join();
    groups.set(key, [...(groups.get(key) ?? []), fault]);
  }
  const told = [...groups.values()].map(([first, ...rest]) =>
    ({...first, of: note(first.of), by: note(first.by) ?? first.ground_of, others: rest.slice(0, 2).map(each => note(each.of)), count: rest.length + 1}));
  const isBlank = isTop && !document.body?.innerText.trim() && !elements.some(each => isSeen(each) && boxesOf(each).length &&
    (each.matches(`${PICTURES}, ${CONTROLS}`) || ownTexts(each).length || getComputedStyle(each).backgroundImage !== 'none'));
  const isShrunk = isTop && visualViewport.scale < .7 && !document.querySelector('meta[name=viewport]');
  return {
    faults: [...(isBlank ? [{kind: 'blank', of: note(document.body ?? document.documentElement)}] : []),
      ...(isShrunk ? [{kind: 'viewport', of: note(document.documentElement), width: document.documentElement.clientWidth}] : []),
      ...(isTop ? sidewaysFault(elements) : []), ...told],
    whole: isWhole && all.length <= MOST_WALKED,
  };
};

// A tooltip names a control to the eye, though Chrome may not take it for a name.
cave.showsNameless = node => node instanceof Element && isMeantToShow(node) && !node.querySelector('[title]:not([title=""])') &&
  boxesOf(node).some(box => box.width > SPECK && box.height > SPECK && cutOf(node, box)?.share !== 0);
