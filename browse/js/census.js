// A document's shadow roots, fields and players, and its size. A large one is not walked again.
const LARGE_DOCUMENT = 1000; // elements
const MOST_COMINGS = 500;

let census = null;
let comings = [];

function noteComings(records) {
  for (const {addedNodes, removedNodes} of census ? records : []) {
    if (comings.length + addedNodes.length + removedNodes.length > MOST_COMINGS) return void (census = null);
    for (const node of addedNodes) if (node instanceof Element) comings.push(node);
    for (const node of removedNodes) if (node instanceof Element) census.drift += sizeOf(node);
  }
}

const sizeOf = element => 1 + element.getElementsByTagName('*').length;

function enrol(top) {
  const tops = [top];
  let elements = 0;
  for (const each of tops) {
    if (!(each instanceof Element)) census.roots.add(each);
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

// The size is as of the last walk, which is repeated once a tenth of it has come or gone.
function takeCensus() {
  const attached = tell('roots');
  if (census?.attached === attached) for (const element of comings) census.drift += enrol(element);
  if (census?.attached !== attached || census.drift * 10 > census.elements) {
    census = {attached, drift: 0, roots: new Set(), fields: new Set(), players: new Set()};
    census.elements = enrol(document) - census.roots.size;
  }
  comings = [];
  const [roots, fields, players] = [census.roots, census.fields, census.players].map(found => {
    for (const each of found) if (!each.isConnected) found.delete(each);
    return [...found];
  });
  roots.forEach(observe);
  const {elements} = census;
  if (elements < LARGE_DOCUMENT) census = null;
  return {roots, fields, players, elements};
}
