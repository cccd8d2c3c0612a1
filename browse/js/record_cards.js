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
const plainKind = element => kindOf(element).replace(/\d+/g, '');
const listKind = (list, card) => [parentOf(list), list, card].map(plainKind).join();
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

const hasText = element => /\S/.test(element.textContent) || /\S/.test(textOf(element));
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

// A page that loads more may put each batch in a block like the first, and not into the first.
function laterBatches(list) {
  const about = shapes.get(list);
  const blocks = [...upFrom(list)].slice(0, 3).filter(block => block.parentElement);
  about.earlier ??= new WeakSet(blocks.flatMap(block => [...block.parentElement.children]));
  return blocks.flatMap((block, level) => {
    const like = model => each => plainKind(each) === plainKind(model);
    const later = [...block.parentElement.children].filter(each => !about.earlier.has(each)).filter(like(block));
    return blocks.slice(0, level).reduceRight((outer, model) => outer.flatMap(elementsOf).filter(like(model)), later);
  });
}

function cardsOf(list) {
  const {shape, inRows, header} = shapes.get(list);
  const inside = [list, ...laterBatches(list)].flatMap(elementsOf);
  const children = inRows ? inside.flatMap(elementsOf) : inside;
  return children.filter(child => {
    if (child === header) return false;
    if (!verdicts.get(child)) verdicts.set(child, shape.has(child.localName) && hasText(child) && areAlike(shape, shapeOf(child)));
    return verdicts.get(child);
  });
}

const leftsOf = row => elementsOf(row).map(cell => cell.getBoundingClientRect().left);
const linesUp = (lefts, others) => lefts.length === others.length && lefts.every((left, at) => Math.abs(left - others[at]) < 12);

// Plain blocks may be laid out as a table. Then a field's place says which column it is in.
function noteList(list, shape, inRows) {
  const about = {shape, inRows};
  shapes.set(list, about);
  const cards = cardsOf(list).filter(isShown);
  const lefts = cards.length ? leftsOf(cards.at(-1)) : [];
  about.hasColumns = lefts.length > 1 && new Set(lefts).size === lefts.length && sampleOf(cards).every(card => linesUp(lefts, leftsOf(card)));
  if (about.hasColumns) about.header = headerOver(list, cards, lefts);
}

// The row right above such blocks, if it lines up with them and has header cells or is all bold.
function headerOver(list, cards, lefts) {
  const isBold = row => {
    const fields = fieldsOf(row);
    return fields.length > 1 && fields.every(field => field.look.split(' ')[1] >= 600);
  };
  const above = [cards[0], ...[...upFrom(cards[0])].slice(0, 6).map(each => each.previousElementSibling).filter(Boolean)];
  const candidates = above.flatMap(each => [each, ...[...each.querySelectorAll(ROW)].slice(-1)]);
  const heads = row => (row.matches(ROW) ? onlyHeads(row) : isBold(row) && !isBold(cards.at(-1)));
  const isAlone = row => !row.matches(ROW) || isHeaderOnly(row.closest(TABLE) ?? row.parentElement);
  return candidates.find(row => hasText(row) && linesUp(lefts, leftsOf(row).slice(0, lefts.length)) && heads(row) && isAlone(row));
}

function cardCells(list, card) {
  const {header, hasColumns} = shapes.get(list);
  if (header) return elementsOf(card).flatMap(tableCell).map(cell => ({...cell, heads: card === header}));
  const tags = tagsOf(list);
  if (!hasColumns || [...card.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim())) return fieldsOf(card, tags);
  return elementsOf(card).flatMap((block, at) => cardFields(block, `/${block.localName}`, [], tags).map(field => ({...field, column: at + 1})));
}

// Whether a block is nothing but a table, or a list of more cards than the block has siblings.
function isContainer(block, siblings) {
  const filled = elementsOf(block).filter(hasText);
  if (block.matches(TABLE)) return nearest(block, ROW).length > siblings;
  if (filled.length === 1) return isContainer(filled[0], siblings);
  return filled.length > Math.max(siblings, 4) && cardShape(filled) !== null &&
    sampleOf(filled).every(card => plainKind(card) === plainKind(filled[0]) && fieldsOf(card).length > 1);
}

function asList(element) {
  const children = elementsOf(element).filter(child => hasText(child) && isShown(child));
  if (children.length < 2 || element.matches('p, h1, h2, h3, h4, pre, code, svg, head, dl')) return false;
  let shape = cardShape(children);
  if (!shape || (children[0].matches('p, span, a, h1, h2, h3, h4, button, label') && shape.size < 3)) return false;
  const inner = sampleOf(children).slice(0, 2).map(elementsOf);
  const sideBySide = ([a, b]) => b && a.getBoundingClientRect().top === b.getBoundingClientRect().top;
  const isWhole = card => card.className === inner[0][0].className && fieldsOf(card).length > 1;
  const holdsLists = sampleOf(children).some(child => isContainer(child, children.length));
  const areBatches = holdsLists && children.every(child => plainKind(child) === plainKind(children[0]) && !child.matches(TABLE));
  const inRows = Boolean((sideBySide(inner[0]) || (areBatches && inner[0].length > 1)) && inner.flat().every(isWhole) && cardShape(inner.flat()));
  if (holdsLists && !inRows && children.length <= SAMPLE) return false;
  if (inRows) shape = cardShape(inner.flat());
  noteList(element, shape, inRows);
  return true;
}

// The last page of a list may have a single card, which is like no other on that page.
function asSequel(element, earlier) {
  if (!earlier?.place.startsWith(`${element.localName},`) || pathOf(element) !== earlier.place) return false;
  const shape = new Set(earlier.shape);
  const isCard = child => listKind(element, child) === earlier.kind && hasText(child) && areAlike(shape, shapeOf(child));
  const inRows = !elementsOf(element).some(isCard);
  if (inRows && !elementsOf(element).flatMap(elementsOf).some(isCard)) return false;
  noteList(element, shape, inRows);
  learnedTags.set(placeOf(element), new Set([...earlier.tags, ...learnedTags.get(placeOf(element)) ?? []]));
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
