// Finds a point at which input reaches an element, and guards that it does.
const INTERACTIVE = 'a[href], button, input, select, textarea, summary, [onclick], [role=button],' +
  '[role=link], [role=checkbox], [role=menuitem], [role=option], [role=switch], [role=treeitem]';
const ROW = 'tr, li, [role=row], [role=listitem], article';
const SPOTS = [[.5, .5], [.2, .5], [.8, .5], [.5, .2], [.5, .8], [.05, .1], [.95, .9], [.03, .5], [.97, .5]];
const ALIGNMENTS = ['center', 'end', 'start'];
const CALM_MS = 100;
const SMALLEST_FIELD = 5;
const TALLEST_TOGGLE = 64;
const GRID = 24; // points a side, over a shape that is no box

let cover = null;
let coverPoint = null;
let guard = null;

function hitAt(element, x, y) {
  let hit = element.getRootNode().elementFromPoint?.(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

// A closed root hides which slot a node fills, so the slots are asked instead.
function isWithin(element, hit, x, y) {
  if (contains(element, hit)) return true;
  const slots = [...element.querySelectorAll('slot')];
  const slotted = slots.flatMap(slot => slot.assignedNodes({flatten: true}));
  if (slotted.some(node => contains(node, hit))) return true;
  const over = box => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  return slotted.some(node => node.parentNode === hit && boxesOf(node).some(over));
}

// An invisible checkbox with no label is pressed through the small wrapper that draws it.
function drawingOf(element) {
  if (!element.matches('input[type=checkbox], input[type=radio]')) return [];
  const wrapper = element.parentElement;
  const alone = wrapper?.offsetHeight <= TALLEST_TOGGLE && wrapper.querySelectorAll(INTERACTIVE).length === 1;
  return alone && !wrapper.innerText.trim() && getComputedStyle(element).opacity === '0' ? [wrapper] : [];
}

// A select that does not search keeps its role on an input that is a speck, transparent or deaf.
function boxAround(element) {
  if (!element.matches('input[role=combobox]')) return [];
  if (element.offsetWidth <= 1) return [widgetOf(element)];
  const isSeen = element.checkVisibility({opacityProperty: true});
  if (isSeen && getComputedStyle(element).pointerEvents !== 'none') return [];
  const isFrame = (each, at) =>
    each.offsetHeight <= TALLEST_SELECT && (!at || each.querySelectorAll(EDITABLE).length === 1);
  return [...upFrom(element)].slice(1, 4).filter(isFrame);
}

// A switch's drawing comes first, since it often cancels the click that its label passes on.
const standInsOf = element => [
  ...boxAround(element), ...(element.role === 'switch' ? drawingOf(element) : []),
  ...(element.labels ?? []), ...drawingOf(element),
];

// 2 for the element itself, 1 for another control inside it, 0 for something else.
function reach(element, x, y) {
  const hit = hitAt(element, x, y);
  if (!hit) return 0;
  const holder = [element, ...standInsOf(element)].find(each => isWithin(each, hit, x, y));
  if (!holder) {
    [cover, coverPoint] = [hit, {x, y}];
    return 0;
  }
  const inner = closest(hit, INTERACTIVE);
  const other = inner && inner !== element && inner !== holder && inner !== holder.control;
  if (!other || !contains(holder, inner)) return 2;
  // An item that only wraps its link is that link; a row is not its Delete button.
  return squeeze(inner.textContent) === squeeze(holder.textContent) ? 2 : 1;
}

function boxesOf(node) {
  let boxes = node instanceof Element ? [...node.getClientRects()] : [];
  if (!boxes.some(box => box.width && box.height)) {
    const range = new Range();
    range.selectNodeContents(node);
    boxes = [...range.getClientRects()];
  }
  return boxes.filter(box => box.width && box.height);
}

// Where a row is all but filled by its controls, its own words are what is left to click.
function textBoxesOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const boxes = [];
  for (let seen = 0; seen < 20 && walker.nextNode(); seen++) boxes.push(...boxesOf(walker.currentNode));
  return boxes.slice(0, 4);
}

function findPoint(node, {offset, anywhere}) {
  const element = elementOf(node);
  if (offset) {
    const box = element.getBoundingClientRect();
    const [x, y] = [box.left + offset[0], box.top + offset[1]];
    return reach(element, x, y) ? {x, y} : null;
  }
  const surfaces = [node, ...standInsOf(element)].flatMap(boxesOf);
  for (const box of [...surfaces.slice(0, 8), ...textBoxesOf(element)]) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const width = Math.min(box.right, innerWidth) - left;
    const height = Math.min(box.bottom, innerHeight) - top;
    if (width <= 0 || height <= 0) continue;
    for (const [across, down] of SPOTS) {
      const [x, y] = [left + width * across, top + height * down];
      if (reach(element, x, y) >= (anywhere ? 1 : 2)) return {x, y};
    }
  }
  const ground = groundOf(element);
  return ground && searchGrid(element, ground.getBoundingClientRect());
}

const floatingPseudos = element => ['::before', '::after'].map(name => getComputedStyle(element, name))
  .filter(style => style.content !== 'none' && ['absolute', 'fixed'].includes(style.position));

// What an element is drawn on when it has no box to go by: a stroke, a map's area, a stretched link.
function groundOf(element) {
  if (element instanceof SVGGeometryElement) return element;
  if (element instanceof HTMLAreaElement) {
    const name = `#${element.closest('map')?.name}`;
    return [...element.getRootNode().querySelectorAll('img[usemap]')].find(img => img.useMap === name) ?? null;
  }
  return !boxesOf(element).length && floatingPseudos(element).length ? element.offsetParent : null;
}

function searchGrid(element, {left, top, width, height}) {
  for (let at = 0; at < GRID * GRID; at++) {
    const x = left + width * (at % GRID + .5) / GRID;
    const y = top + height * (Math.floor(at / GRID) + .5) / GRID;
    if (reach(element, x, y) === 2) return {x, y};
  }
  return null;
}

const isVisible = element =>
  element.checkVisibility({visibilityProperty: true}) || getComputedStyle(element).display === 'contents';

const surfacesOf = element => [groundOf(element) ?? element, ...standInsOf(element)]
  .filter(each => boxesOf(each).length && isVisible(each));

function scrollTo(element, side) {
  (surfacesOf(element)[0] ?? element).scrollIntoView({block: side, inline: side, behavior: 'instant'});
}

function isDisabled(element) {
  const said = closest(element, '[aria-disabled=true], [aria-disabled=false]')?.ariaDisabled;
  return (element.control ?? element).matches(':disabled') || said === 'true';
}

function slides({effect}) {
  const moves = name => /^(transform|translate|scale|left|top|right|bottom|inset|margin)/.test(name);
  const {endTime, localTime} = effect.getComputedTiming();
  return endTime - localTime < 1500 && effect.getKeyframes().some(k => Object.keys(k).some(moves));
}

async function isStable(element) {
  const running = allAnimations()
    .filter(a => a.playState === 'running' && a.effect?.target && contains(a.effect.target, element));
  // Two frames can look alike on a busy machine, so a slide that will end is simply awaited.
  if (running.some(slides)) return false;
  const animated = running.length > 0;
  if (!animated && performance.now() - changedAt > CALM_MS) return true;
  const before = element.getBoundingClientRect();
  await nextFrame();
  if (animated) await nextFrame();
  const after = element.getBoundingClientRect();
  // What pulses or bobs for ever will never rest, and need only stay under the pointer.
  const endless = animated && running.every(a => a.effect.getComputedTiming().endTime === Infinity);
  const slack = endless ? Math.min(after.width, after.height) / 4 : 0;
  return ['left', 'top', 'right', 'bottom'].every(side => Math.abs(after[side] - before[side]) <= slack);
}

// Editors and styled selects keep their real field tiny or beneath their own decoration.
function widgetOf(field) {
  const roomy = each => each.offsetWidth > SMALLEST_FIELD && each.offsetHeight > SMALLEST_FIELD;
  return [...upFrom(field)].find(roomy) ?? field;
}

// A wrapper's ::after that lies over a whole form is hit as the wrapper itself.
const isVeil = (wrapper, element) => floatingPseudos(wrapper).some(style =>
  style.pointerEvents !== 'none' && parseFloat(style.height) > Math.max(element.offsetHeight * 2, TALLEST_TOGGLE));

function isOwnDecoration(field) {
  if (!cover || closest(cover, 'dialog, [role=dialog]') !== closest(field, 'dialog, [role=dialog]')) {
    return false;
  }
  if (contains(cover, field)) return !isVeil(cover, field);
  const near = [...upFrom(field)].slice(1, 4).filter(each => !each.matches('html, body, main, form'));
  const own = near.find(each => contains(each, cover));
  const fields = own?.querySelectorAll('input:not([type=hidden]), textarea, button').length;
  return fields <= 2 && cover.offsetHeight <= field.offsetHeight * 2;
}

// A script can scroll these and a person cannot, so doing it is told, or else undone.
const clippersOf = element => [...upFrom(element)].slice(1)
  .filter(each => !each.matches('html, body') && getComputedStyle(each).overflow === 'hidden')
  .map(pane => ({pane, left: pane.scrollLeft, top: pane.scrollTop}));

const hasMoved = ({pane, left, top}) => pane.scrollLeft !== left || pane.scrollTop !== top;

// Returns a point, or what stands in the way. After scrolling it asks to be called again, since
// a virtual list may have given the element another record.
cave.aim = async (node, how) => {
  if (!node.isConnected) return {obstacle: 'gone'};
  const target = elementOf(node);
  const element = how.keyboard ? widgetOf(target) : target;
  const aimed = how.keyboard ? element : node;
  const surfaces = surfacesOf(element);
  if (!surfaces.length) return {obstacle: 'not visible'};
  if (closest(target, '[inert], dialog:modal')?.inert) return {obstacle: 'inert'};
  if (how.enabled && isDisabled(target)) return {obstacle: 'disabled'};
  if (!how.keyboard && !(await isStable(element))) return {obstacle: 'still moving'};
  cover = null;
  const decorated = () => how.keyboard && isOwnDecoration(element) && coverPoint;
  const spot = () => findPoint(aimed, how) ?? (decorated() || null);
  const point = how.align == null && spot();
  if (point) {
    if (how.guard) setGuard(node, how);
    return {...point, width: innerWidth, height: innerHeight};
  }
  const firstCover = cover;
  for (const surface of surfaces) {
    const clippers = clippersOf(surface);
    for (const side of how.align == null ? ALIGNMENTS : [ALIGNMENTS[how.align % 3]]) {
      scrollTo(surface, side);
      if (spot()) {
        await nextFrame();
        cover = clippers.find(hasMoved)?.pane ?? null;
        return {scrolled: cave.listPane(surface) ? 'pane' : 'page', uncovered: Boolean(cover)};
      }
    }
    for (const {pane, left, top} of clippers) pane.scrollTo({left, top, behavior: 'instant'});
  }
  cover = firstCover ?? cover;
  if (!cover) return {obstacle: boxesOf(element).some(inView) ? 'filled by other controls' : 'beyond the window however the page is scrolled'};
  if (!contains(cover, element) || isVeil(cover, element)) return {obstacle: 'covered'};
  return {obstacle: getComputedStyle(element).pointerEvents === 'none' ? 'closed to pointer events' : 'clipped'};
};

const inView = box => box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;

cave.cover = () => cover;
cave.viewport = () => [innerWidth, innerHeight];
cave.panned = () => [visualViewport.offsetLeft, visualViewport.offsetTop];

cave.isHit = (frame, x, y) => {
  cover = null;
  return reach(frame, x, y) > 0;
};

cave.paint = async () => void (await nextFrame());
cave.yield = async () => void (await nextTask());

function isClipped(node, {x, y}) {
  const clips = each => getComputedStyle(each).overflow !== 'visible' && !each.matches('html, body');
  for (const each of upFrom(elementOf(node))) {
    const box = each.getBoundingClientRect();
    if (clips(each) && (x < box.left || x > box.right || y < box.top || y > box.bottom)) return true;
    if (getComputedStyle(each).position === 'fixed') break;
  }
  return false;
}

cave.middle = node => {
  const middle = ({x, y, width, height}) => new DOMRect(x + width / 2, y + height / 2, 0, 0);
  const isHit = ({x, y}) => isWithin(elementOf(node), hitAt(node, x, y) ?? document, x, y);
  const point = boxesOf(node).map(middle).find(at => inView(at) && (isHit(at) || !isClipped(node, at)));
  return point ? {x: point.x, y: point.y, width: innerWidth, height: innerHeight} : null;
};

const isLike = (one, other) => one.nodeName === other.nodeName && one.textContent === other.textContent;
const hasTwinAt = (node, x, y) => [...upFrom(hitAt(document, x, y))].some(each => isLike(each, elementOf(node)));

// Says where to let go: a press may move the element, as when a field's error appears above it.
cave.afterPress = async (node, x, y) => {
  const {pressed, blocked, how, thereAtBlur} = guard;
  // An icon that changes its picture on hover has no size until the new one has loaded.
  const isCollapsed = () => node.isConnected && !boxesOf(node).length && node.checkVisibility?.();
  for (let frames = 0; pressed && frames < 20 && isCollapsed(); frames++) await nextFrame();
  const left = pressed && !how.offset && !(node.isConnected && reach(elementOf(node), x, y));
  const point = left && node.isConnected ? findPoint(node, how) : null;
  // A list of suggestions that simply closes has most often taken its pick from the press.
  const lost = left && !point && thereAtBlur && (boxesOf(node).length > 0 || hasTwinAt(node, x, y));
  return {pressed, blocked, point, lost: Boolean(lost)};
};

const rowText = node => (closest(node, ROW) ?? node).textContent;

function setGuard(node, how) {
  listen(); // document.open() removes listeners
  const text = how.sameRow && rowText(node);
  guard = {node, how, text, moved: false, pressed: false, blocked: false};
}

// Chrome sends no click once what was pressed has left the document, even if it comes back.
function watchPressed(press) {
  const [watched, pressed] = [guard, press.composedPath()[0]];
  places.set(watched.node, placeOf(elementOf(watched.node)));
  const takesIt = record => [...record.removedNodes].some(each => contains(each, pressed));
  watched.redraws = new MutationObserver(records => {
    const byPress = [press, watched.press].some(event => event?.eventPhase);
    if (records.some(takesIt)) watched.redrawn ??= byPress ? 'by the press' : 'meanwhile';
  });
  for (const root of [document, pressed.getRootNode()]) watched.redraws.observe(root, {subtree: true, childList: true});
}

// Itself, or what stands in its place in a row that was built anew exactly as it was.
function copyOf(node) {
  if (node.isConnected) return elementOf(node);
  const [row, heir] = [closest(node, ROW), places.has(node) && heirAt(places.get(node))];
  const isNamed = row && row.textContent.trim() !== node.textContent.trim();
  return isNamed && heir && row.isEqualNode(closest(heir, ROW)) ? heir : null;
}

// For a control whose press and release the page has heard, so that neither is repeated.
cave.finishClick = (pressed, modifiers) => {
  const node = copyOf(pressed);
  const {x, y} = (node && !isDisabled(node) && findPoint(node, {})) || {};
  if (x === undefined) return false;
  const held = name => modifiers.includes(name);
  const hit = hitAt(node, x, y);
  (contains(node, hit) ? hit : node).dispatchEvent(new PointerEvent('click', {
    bubbles: true, cancelable: true, composed: true, view: window, detail: 1, clientX: x, clientY: y, pointerType: 'mouse',
    ctrlKey: held('Control'), shiftKey: held('Shift'), altKey: held('Alt'), metaKey: held('Meta'),
  }));
  return true;
};

cave.stopClick = () => void (guard.blocked = true);
cave.hasSlipped = (node, x, y) => (node.isConnected ? hasSlipped(node, x, y) : null);

cave.pointerArrived = () => guard.moved;

cave.endGuard = node => {
  const missed = guard?.clickedElsewhere && node.isConnected;
  const {slipped, redrawn, clicked, twin} = guard ?? {};
  guard = null;
  return {missed, slipped, twin, redrawn: !clicked && redrawn};
};

// A hover may change the layout back and forth, so that the point and the event disagree.
function isSentTo(node, event) {
  const element = elementOf(node);
  if (element.getRootNode() !== document) return true; // a shadow root hides the true target
  return [element, ...standInsOf(element)].some(each => event.composedPath().includes(each));
}

// It moved or was clipped away from under the pointer, as against something coming over it.
function hasSlipped(node, x, y) {
  const boxes = [node, ...standInsOf(elementOf(node))].flatMap(boxesOf);
  const under = box => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  return boxes.length > 0 && (!boxes.some(under) || isClipped(node, {x, y}));
}

// The last check happens in the event itself. These listeners are the first on the window, so
// a press that would land elsewhere is stopped before the page hears of it.
function screen(event) {
  if (!guard?.node || !event.isTrusted) return;
  const {type, clientX: x, clientY: y} = event;
  const onTarget = () => guard.node.isConnected && reach(elementOf(guard.node), x, y) > 0;
  if (type === 'pointermove') return void (guard.moved ||= onTarget() || guard.how.anywhere);
  if (type === 'pointerdown' && !guard.pressed && !guard.blocked) {
    guard.pressed = onTarget() && isSentTo(guard.node, event) && (!guard.how.sameRow || rowText(guard.node) === guard.text);
    guard.blocked = !guard.pressed;
    if (guard.pressed) watchPressed(event);
  }
  if (type === 'pointerup') {
    guard.redraws?.disconnect();
    guard.twin ??= Boolean(guard.redrawn) && hasTwinAt(guard.node, x, y);
  }
  if (type === 'click') guard.clicked ||= event.composedPath().some(each => isLike(each, elementOf(guard.node)));
  if (type === 'mousedown') guard.press = event;
  if (type === 'click' && guard.clickedElsewhere === undefined) {
    // The release's own handlers may have moved it by now, so the event's path counts too.
    guard.clickedElsewhere = !event.composedPath().includes(elementOf(guard.node)) && !onTarget();
    guard.slipped = guard.clickedElsewhere && guard.node.getRootNode() === document &&
      !isSentTo(guard.node, event) && hasSlipped(guard.node, x, y);
  }
  if (guard.blocked) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

// An element that outlasts its own handlers and goes when a field is left has lost its click.
function noteBlur(event) {
  const press = guard?.press;
  if (!press || press.eventPhase !== Event.NONE || !event.composedPath()[0].matches?.(EDITABLE)) return;
  guard.thereAtBlur ??= guard.node.isConnected && reach(elementOf(guard.node), press.clientX, press.clientY) > 0;
}

// Text that is meant for one field must not land in another that took the focus meanwhile.
function screenText(event) {
  if (!guard?.field || !event.isTrusted) return;
  // Once the text has begun the focus may move on, as through the boxes of a one-time code.
  if (hasFocus(guard.field)) return void (guard = null);
  event.preventDefault();
  event.stopImmediatePropagation();
}

function listen() {
  for (const type of ['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click',
    'dblclick', 'auxclick', 'contextmenu']) {
    addEventListener(type, screen, true);
  }
  for (const type of ['change', 'blur']) addEventListener(type, noteBlur, true);
  addEventListener('beforeinput', screenText, true);
  addEventListener('drop', noteDrop, true);
}

let awaitedDrop = null;

// A list takes the drop for its items, and may put a marker beside them, so the parent counts.
function noteDrop({clientX, clientY}) {
  if (!awaitedDrop) return;
  const {goal, home} = awaitedDrop;
  const hit = hitAt(goal.isConnected ? goal : document, clientX, clientY);
  const isNear = home && !home.matches('html, body') && contains(home, hit);
  const arrived = !hit || !goal.isConnected || isNear || contains(goal, hit) || contains(hit, goal);
  awaitedDrop.outcome = arrived ? 'arrived' : 'elsewhere';
}

cave.awaitDrop = node => {
  awaitedDrop = {goal: elementOf(node), home: parentOf(elementOf(node)), outcome: 'refused'};
};

cave.dropOutcome = () => awaitedDrop.outcome;

listen();
