// Finds what scrolls, and where a wheel would scroll it.
const rootScroller = () => document.scrollingElement ?? document.documentElement;

function canScroll(element, across) {
  const room = across ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (room < 2) return false;
  const overflow = getComputedStyle(element)[across ? 'overflowX' : 'overflowY'];
  return element === rootScroller() || overflow === 'auto' || overflow === 'scroll';
}

const scrollerAbove = (node, across) => [...upFrom(node)].find(each => canScroll(each, across));

function largestPane(root, across) {
  const area = element => element.clientWidth * element.clientHeight;
  const panes = [...root.querySelectorAll('*')].filter(each => canScroll(each, across));
  return panes.sort((a, b) => area(b) - area(a))[0];
}

// For a page that does not scroll as a whole, its main pane.
cave.scroller = (node, across) => {
  if (node === document) {
    return canScroll(rootScroller(), across) ? rootScroller() : largestPane(document, across) ?? null;
  }
  const element = elementOf(node);
  if (canScroll(element, across)) return element;
  return largestPane(element, across) ?? scrollerAbove(element, across) ?? null;
};

cave.listPane = option => {
  const pane = scrollerAbove(option, false);
  return pane === rootScroller() ? null : pane ?? null;
};

// A virtual list may draw a scrollbar of its own, on a pane that only clips.
cave.optionsPane = option => [...upFrom(option)].slice(1, 5).find(each =>
  getComputedStyle(each).overflowY === 'hidden' && each.scrollHeight > each.clientHeight * 1.2,
) ?? cave.listPane(option);

// Chats that grow upward, and panes that read from the right, count backward from their end.
function startsAtEnd(pane, across) {
  const {display, flexDirection, direction} = getComputedStyle(pane);
  const reversed = display.includes('flex') && flexDirection === (across ? 'row-reverse' : 'column-reverse');
  return reversed !== (across && direction === 'rtl');
}

cave.position = (pane, across) => {
  const at = across ? pane.scrollLeft : pane.scrollTop;
  const most = across ? pane.scrollWidth - pane.clientWidth : pane.scrollHeight - pane.clientHeight;
  const page = across ? pane.clientWidth : pane.clientHeight;
  return {at: Math.round(at < 0 || (!at && startsAtEnd(pane, across)) ? most + at : at), most, page};
};

cave.size = node => [elementOf(node).clientWidth, elementOf(node).clientHeight];

// A point where no inner pane or frame would take the wheel.
cave.wheelPoint = (pane, across) => {
  const whole = pane === rootScroller();
  const box = whole ? new DOMRect(0, 0, innerWidth, innerHeight) : pane.getBoundingClientRect();
  for (const [right, down] of SPOTS) {
    const [x, y] = [box.left + box.width * right, box.top + box.height * down];
    const hit = hitAt(pane, x, y);
    if (hit && !hit.matches('iframe') && scrollerAbove(hit, across) === pane) {
      return {x, y, width: innerWidth, height: innerHeight};
    }
  }
  return null;
};

// Where a pane that moves only by the wheel may be: the middle, what clips or paints, the sides.
cave.wheelSpots = () => {
  const area = box => box.width * box.height;
  const mayBePane = each => each.localName === 'canvas' || /hidden|clip/.test(getComputedStyle(each).overflowY);
  const panes = [...document.querySelectorAll('body *')].filter(each => each.clientHeight > 40 && mayBePane(each))
    .map(each => each.getBoundingClientRect()).filter(inView).sort((a, b) => area(b) - area(a)).slice(0, 3);
  const spots = [
    ...panes.map(box => [(Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2,
      (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2]),
    ...SPOTS.slice(0, 6).map(([across, down]) => [innerWidth * across, innerHeight * down]),
  ];
  const hits = spots.map(([x, y]) => document.elementFromPoint(x, y));
  return spots.filter((_, at) => hits.indexOf(hits[at]) === at);
};

let wheeling = null;

// The page's listeners hear the next wheel, but the browser does not scroll for it.
cave.offerWheel = async () => {
  const offer = (wheeling = {stop: new AbortController()});
  const how = {passive: false, signal: offer.stop.signal};
  addEventListener('wheel', event => (offer.event = event), {...how, capture: true});
  addEventListener('wheel', event => {
    offer.isOurs = !event.defaultPrevented;
    event.preventDefault();
  }, how);
  setTimeout(() => offer.stop.abort(), 3000);
  await nextFrame(); // the compositor learns of a listener with the next frame
  await nextFrame();
};

cave.wasWheelTaken = async () => {
  for (let frames = 0; frames < 10 && !wheeling.event; frames++) await nextFrame();
  wheeling.stop.abort();
  const {event, isOurs} = wheeling;
  return Boolean(event) && ((event.defaultPrevented && !isOurs) || event.target.localName === 'canvas');
};

cave.isOutsideScroller = (node, across) => !contains(elementOf(node), cave.scroller(node, across));
cave.scrollBy = (pane, left, top) => pane.scrollBy({left, top, behavior: 'instant'});
cave.reveal = node => scrollTo(elementOf(node), 'center');

cave.scrollEnd = async pane => {
  for (let still = 0, last, frames = 0; still < 2 && frames < 60; frames++) {
    await nextFrame();
    const now = `${pane.scrollLeft} ${pane.scrollTop}`;
    still = now === last ? still + 1 : 0;
    last = now;
  }
};
