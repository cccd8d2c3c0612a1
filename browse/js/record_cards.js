// Tells a list of like cards from other markup, and reads each card's fields.
const standsApart = style => style.display !== 'inline' ||
  !/^rgba\(.*, 0\)$/.test(style.backgroundColor) || parseFloat(style.borderTopWidth) > 0;

// A card's fields: each run of text, with where it stands in the card and how it is drawn.
function cardFields(element, path, fields, tags) {
  const style = getComputedStyle(element);
  if (style.display === 'none' || style.visibility !== 'visible' || (path && element.matches(BUTTON))) return fields;
  const about = {
    path, classes: [...element.classList].join(' '),
    look: `${style.fontSize} ${style.fontWeight} ${style.color} ${style.textDecorationLine}`,
  };
  const add = nodes => {
    const cell = cellOf(nodes, style);
    cell.url ??= element.closest('a[href^="http"], a[href^="/"], a[href]:not([href*=":"], [href^="#"])')?.href;
    if (cell.text && style.textDecorationLine.includes('line-through')) cell.text = `~~${cell.text}~~`;
    if (cell.text || cell.picture) fields.push({...cell, ...about});
  };
  if (element.matches('img, svg, [role=img], input, select, textarea') ||
    (!element.childElementCount && ICON_FONT.test(style.fontFamily))) return add([element]), fields;
  const children = [...childrenOf(element)];
  const texts = children.filter(child => child.nodeType === Node.TEXT_NODE && /[\p{L}\p{N}\p{Sc}]/u.test(child.data));
  const isSentence = texts.some(text => !/[:：]\s*$/.test(text.data));
  let run = [];
  for (const child of children) {
    const isApart = child instanceof Element && (!isSentence || standsApart(getComputedStyle(child)));
    if (!isApart) {
      run.push(child);
      continue;
    }
    if (run.some(node => texts.includes(node) || node instanceof Element)) add(run);
    run = [];
    if (!tags.has(tagKind(child))) cardFields(child, `${path}/${child.localName}`, fields, tags);
    else addTag(child, `${path}/${child.localName}`, fields);
  }
  if (run.some(node => texts.includes(node) || node instanceof Element) || !elementsOf(element).length) add(run);
  return fields;
}

const fieldsOf = (card, tags = new Set()) => cardFields(card, '', [], tags);
const kindOf = element => `${element?.localName}.${element?.classList[0] ?? ''}`;
const tagKind = element => `${kindOf(parentOf(element))} ${kindOf(element)}`;

function addTag(element, path, fields) {
  const cell = cellOf([element], {whiteSpace: ''});
  const text = cell.text.replace(/\n/g, ' ');
  const last = fields.at(-1);
  if (text && last?.classes === tagKind(element)) last.text += `, ${text}`;
  else if (text) fields.push({text, url: cell.url, path, classes: tagKind(element)});
}

// Tags stand side by side in any number, as pills, links or items, and make one cell together.
function tagKinds(cards) {
  const counts = new Map();
  const isPill = each => !/^rgba\(.*, 0\)$/.test(getComputedStyle(each).backgroundColor);
  const isTag = each => each.textContent.length < 60 && each.nextElementSibling &&
    tagKind(each) === tagKind(each.nextElementSibling) &&
    (each.matches('li, a') || (each.className && [each, ...each.children].some(isPill)));
  const insides = cards.map(card => [...card.querySelectorAll('*')].slice(0, 200));
  for (const each of insides.flat()) if (isTag(each)) counts.set(tagKind(each), new Set());
  for (const [kind, seen] of counts) {
    for (const inside of insides) seen.add(inside.filter(each => tagKind(each) === kind).length);
  }
  return new Set([...counts].filter(([, seen]) => seen.size > 1).map(([kind]) => kind));
}

function shapeOf(element, path = '', shape = new Set([element.localName])) {
  for (const child of elementsOf(element).slice(0, SAMPLE)) {
    shape.add(`${path}/${child.localName}`);
    if (path.split('/').length < 4 && shape.size < 40) shapeOf(child, `${path}/${child.localName}`, shape);
  }
  return shape;
}

function areAlike(one, other) {
  const shared = [...one].filter(path => other.has(path)).length;
  return shared * 2 >= Math.min(one.size, other.size) && shared * 3 >= Math.max(one.size, other.size);
}

const hasText = element => /\S/.test(element.textContent) || /\S/.test(element.shadowRoot?.textContent ?? '');
const sampleOf = items => items.filter((_, at) => at % Math.ceil(items.length / SAMPLE) === 0);

// The shape that most of an element's children have, if they are cards.
function cardShape(children) {
  const shapes = sampleOf(children).map(child => shapeOf(child));
  const liked = shapes.map(shape => shapes.filter(other => areAlike(shape, other)).length);
  const most = Math.max(...liked);
  return most >= 2 && most >= shapes.length * 0.6 ? shapes[liked.indexOf(most)] : null;
}

const shapes = new WeakMap(); // of a list: its cards' shape, and whether they stand in rows of several
const verdicts = new WeakMap();

function cardsOf(list) {
  const {shape, inRows} = shapes.get(list);
  const children = inRows ? elementsOf(list).flatMap(elementsOf) : elementsOf(list);
  return children.filter(child => {
    if (!verdicts.get(child)) verdicts.set(child, shape.has(child.localName) && hasText(child) && areAlike(shape, shapeOf(child)));
    return verdicts.get(child);
  });
}

function asList(element) {
  const children = elementsOf(element).filter(child => hasText(child) && isShown(child));
  if (children.length < 2 || element.matches('p, h1, h2, h3, h4, pre, code, svg, head, dl')) return false;
  let shape = cardShape(children);
  if (!shape || (children[0].matches('p, span, a, h1, h2, h3, h4, button, label') && shape.size < 3)) return false;
  const inner = sampleOf(children).slice(0, 2).map(elementsOf);
  const sideBySide = ([a, b]) => b && a.getBoundingClientRect().top === b.getBoundingClientRect().top;
  const isWhole = card => card.className === inner[0][0].className && fieldsOf(card).length > 1;
  const inRows = Boolean(sideBySide(inner[0]) && inner.flat().every(isWhole) && cardShape(inner.flat()));
  if (inRows) shape = cardShape(inner.flat());
  shapes.set(element, {shape, inRows});
  return true;
}

const learnedTags = new Map(); // by the place of a list, so that its later pages are read alike
const placeOf = root => [...upFrom(root)].map(each => each.localName + (each.classList[0] ?? '')).join();

function tagsOf(list) {
  const about = shapes.get(list);
  if (!about.tags) {
    const known = learnedTags.get(placeOf(list)) ?? [];
    learnedTags.set(placeOf(list), (about.tags = new Set([...known, ...tagKinds(cardsOf(list).slice(0, 40))])));
  }
  return about.tags;
}
