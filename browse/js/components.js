// Which shadow hosts may have changed although nothing in them was written to.
const IN_USE_STATES = [':hover', ':active', ':focus-within'];
const BY_SURROUNDINGS = /:host-context|:host\([^{]*:(first|last|only|nth|has|dir|lang|target)/;

// Those with other rules than they had, or in which the pointer or the focus has moved.
function touchTheComponents() {
  const [was, wasInUse] = [mark.components, mark.inUse];
  const texts = new Map();
  const textOf = sheet => {
    if (!texts.has(sheet)) texts.set(sheet, [...rulesInForce(sheet)].map(({rule, list}) => `${list}{${rule?.style?.cssText}`).join());
    return texts.get(sheet);
  };
  const now = (mark.components = new Map(knownRoots.slice(1).map(root => [root, sheetsOf(root).map(textOf)])));
  const inUse = (mark.inUse = now.size ? IN_USE_STATES.map(state => [...matchingInComponents(state, document)]) : []);
  const restless = new Set([...texts.values()].filter(text => BY_SURROUNDINGS.test(text)));
  for (const [root, sheets] of now) {
    if (!was?.has(root)) hearTouches(root);
    const isSame = was?.has(root) && isSameList(was.get(root), sheets);
    if (was && (!isSame || sheets.some(text => restless.has(text)))) touch(root.host, 'whole');
  }
  for (const each of was ? inUse.flatMap((found, at) => oneSided(wasInUse[at] ?? [], found)) : []) {
    if (each.shadowRoot || each.assignedSlot || each.getRootNode() !== document) touch(each, 'whole');
  }
}

function* matchingInComponents(selector, root) {
  for (const each of matching(selector, root)) {
    yield each;
    if (each.shadowRoot) yield* matchingInComponents(selector, each.shadowRoot);
  }
}
