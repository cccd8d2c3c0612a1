// A document's shadow roots, fields and players, and its size. A large one is not walked again.
const LARGE_DOCUMENT = 1000; // elements
const MOST_COMINGS = 500;
const LONG_TEXT = 20000; // characters
const PLAYER_SLIDES_MS = 1000;
const IN_USE = 'in use';

const playerStates = new WeakMap();
let census = null;
let comings = [];

function noteComings(records) {
  for (const {type, target, addedNodes, removedNodes} of census ? records : []) {
    const isMuch = comings.length + addedNodes.length + removedNodes.length > MOST_COMINGS;
    const written = type === 'characterData' ? [target] : [...addedNodes];
    if (isMuch || written.some(node => node.textContent.length > LONG_TEXT)) return void (census = null);
    for (const node of addedNodes) if (isElement(node)) comings.push(node);
    for (const node of removedNodes) if (isElement(node)) census.drift += sizeOf(node);
  }
}

const sizeOf = element => 1 + element.getElementsByTagName('*').length;

function enrol(top) {
  const tops = [top];
  let elements = 0;
  for (const each of tops) {
    if (!isElement(each)) census.roots.add(each);
    const walker = document.createTreeWalker(each, NodeFilter.SHOW_ELEMENT);
    for (let element = each; element; element = walker.nextNode(), elements++) {
      if (element.shadowRoot) tops.push(element.shadowRoot);
    }
    for (const [found, selector] of [[census.fields, 'input, textarea, select'], [census.players, 'video, audio']]) {
      if (each.matches?.(selector)) found.add(each);
      for (const element of each.querySelectorAll(selector)) found.add(element);
    }
  }
  return elements;
}

// In all, and of the longest text.
function countCharacters(roots) {
  let [all, longest] = [0, 0];
  for (const root of roots) {
    const walker = document.createTreeWalker(root.body ?? root, NodeFilter.SHOW_TEXT);
    for (let text; (text = walker.nextNode());) {
      if (text.length > 1000 && text.parentElement?.checkVisibility() === false) continue;
      [all, longest] = [all + text.length, Math.max(longest, text.length)];
    }
  }
  return [all, longest];
}

// The size is as of the last walk, which is repeated once a tenth of it has come or gone.
function takeCensus() {
  const attached = tell('roots');
  if (census?.attached === attached) for (const element of comings) census.drift += enrol(element);
  if (census?.attached !== attached || census.drift * 10 > census.elements) {
    census = {attached, drift: 0, roots: new Set(), fields: new Set(), players: new Set()};
    census.elements = enrol(document) - census.roots.size;
    census.size = [census.elements, ...countCharacters(census.roots)];
  }
  comings = [];
  const [roots, fields, players] = [census.roots, census.fields, census.players].map(found => {
    for (const each of found) if (!each.isConnected) found.delete(each);
    return [...found];
  });
  roots.forEach(observe);
  const {elements, size} = census;
  if (elements < LARGE_DOCUMENT) census = null;
  return {roots, fields, players, size};
}

// No observer sees a player's own controls, but at rest they follow from this. They slide a while.
function stateOfPlayer(player) {
  const {paused, currentTime, duration, volume, muted, readyState, networkState, currentSrc} = player;
  const isUsed = !paused || player.matches(':hover, :focus-within');
  const state = [isUsed, currentTime, duration, volume, muted, readyState, networkState, currentSrc,
    player.offsetWidth, player.offsetHeight, player.textTracks.length, player.getAttribute('controlslist')].join();
  const last = playerStates.get(player) ?? {state, since: -Infinity};
  const since = state === last.state ? last.since : performance.now();
  playerStates.set(player, {state, since});
  return isUsed || performance.now() - since < PLAYER_SLIDES_MS ? IN_USE : state;
}
