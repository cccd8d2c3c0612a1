// Draws uids over their controls for a screenshot.
let overlay = null;

cave.isShowing = node => {
  if (!node.isConnected) return false;
  const offScreen = !surfacesOf(elementOf(node)).flatMap(boxesOf).some(inView);
  return offScreen || findPoint(node, {anywhere: true}) !== null;
};

// Each mark is [uid, x, y, width, height], from the document's top left corner.
// One with no uid covers a secret.
cave.drawMarks = marks => {
  overlay = document.createElement('div');
  overlay.popover = 'manual'; // in the top layer, above modal dialogs
  overlay.style.cssText = 'all:initial;position:absolute;left:0;top:0;pointer-events:none';
  const root = overlay.attachShadow({mode: 'open'});
  for (const [uid, x, y, width, height] of marks) {
    const box = root.appendChild(document.createElement('div'));
    box.style.cssText = `position:absolute;left:${x}px;top:${y}px;width:${width}px;` +
      `height:${height}px;outline:1.5px solid #d10057`;
    if (!uid) {
      box.style.cssText += ';background:#444;outline:3px solid #444';
      continue;
    }
    const label = box.appendChild(document.createElement('b'));
    label.textContent = uid;
    label.style.cssText = `position:absolute;left:-1px;top:${y < 12 ? 0 : -12}px;padding:0 2px;` +
      'font:bold 11px/12px sans-serif;color:#fff;background:#d10057';
  }
  document.documentElement.append(overlay);
  overlay.showPopover();
};

cave.clearMarks = () => overlay?.remove();

// How much the largest pane hides, if it takes a good part of the window.
cave.beyondPane = () => {
  const isLarge = each => each !== rootScroller() && each.clientWidth * each.clientHeight > innerWidth * innerHeight / 5;
  const large = knownRoots.flatMap(root => [...root.querySelectorAll('*')]).filter(isLarge);
  const panes = large.map(each => each.contentDocument?.scrollingElement ?? (canScroll(each, false) && each));
  return Math.max(0, ...panes.filter(Boolean).map(pane => pane.scrollHeight - pane.clientHeight));
};
