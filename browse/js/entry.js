// Follows the text that was last put into a field, until the field is left.
const BRIEF_MS = 40; // what a page gets done during a person's own click
const PATIENT_MS = 400;

let entry = null;
let earlierParts = []; // of a date whose next part is being filled, each with its text

cave.watchEntry = node => {
  const field = fieldOf(node);
  const date = field.isContentEditable && field.role === 'spinbutton' && closest(field, '[role=group]');
  const parts = date ? [...earlierParts.filter(([part]) => part !== field && contains(date, part)), [field, textOf(field)]] : [];
  entry = {field, text: textOf(field), place: placeOf(field), tags: tagsAround(field), parts};
};

const neighbourhoodOf = field =>
  [...upFrom(field)].slice(1, 4).filter(each => !each.matches('html, body, main, form'));

// The whole texts of the small things beside a field. A word inside a sentence is not one.
function tagsAround(field) {
  const hasWords = each => [...each.childNodes].some(node => node instanceof Text && node.data.trim());
  const around = [...neighbourhoodOf(field).at(-1)?.querySelectorAll('*') ?? []].slice(0, 300);
  return around.filter(each => hasWords(each) && !hasWords(each.parentElement) && !closest(each, `${LIVE}, ${POPUP}`))
    .filter(each => each.checkVisibility()).map(each => lettersOf(each.textContent));
}

const lettersOf = text => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

// Whether each part of the text is now a tag beside the field, or still in it.
function isTagged(field, text, earlier = []) {
  const places = [...tagsAround(field).filter(tag => !earlier.includes(tag)), lettersOf(textOf(field))];
  const isPlaced = marks => text.split(marks).map(lettersOf).every(part => !part || places.includes(part));
  return lettersOf(text) !== places.at(-1) && [/[,;\n]/, /[,;\s]/].some(isPlaced);
}

// A one-time code goes on into the next boxes, and a list of names turns into tags.
cave.hasPassedOn = (node, text) => {
  const field = fieldOf(node);
  const boxes = [...([...upFrom(field)].slice(1, 4).findLast(each => each.querySelector)?.querySelectorAll('input') ?? [])];
  const onward = boxes.slice(Math.max(0, boxes.indexOf(field)));
  const spells = (_, last) => last > 0 && lettersOf(onward.slice(0, last + 1).map(box => box.value).join('')) === lettersOf(text);
  return Boolean(lettersOf(text)) && ((!hasFocus(field) && onward.some(spells)) || isTagged(field, text));
};

async function reactions(longest) {
  const deadline = performance.now() + longest;
  const isDue = ({left, repeats}) => !repeats && performance.now() + left < deadline;
  do {
    await nextTask();
    await nextTask();
    if (!askPage('report').timers.some(isDue)) return;
    await nextFrame();
  } while (performance.now() < deadline + BRIEF_MS);
}

cave.entryNow = () => {
  const field = entry && (entry.field.isConnected ? entry.field : heirAt(entry.place));
  if (!field?.checkVisibility()) return null; // an inline editor has closed
  const [part, was] = entry.parts.find(([each, text]) => each !== field && +textOf(each) !== +text && textOf(each) !== text) ?? [];
  return {...cave.field(field), tagged: isTagged(field, entry.text, entry.tags), otherPart: part ? [was, textOf(part)] : null};
};

// Null if other input has changed the text since, which is then no longer ours to answer for.
cave.leftEntry = async patient => {
  if (entry && !(hasFocus(entry.field) && document.hasFocus())) await reactions(patient ? PATIENT_MS : BRIEF_MS);
  const now = cave.entryNow();
  earlierParts = now && !now.otherPart ? entry.parts : [];
  return now && {...now, focused: now.focused && document.hasFocus()};
};

// A press beside the field, as on a stepper, may change the text before the field is left.
function voidEntry({type, target}) {
  if (!entry) return;
  const isBeside = () => neighbourhoodOf(entry.field).some(each => contains(each, guard?.press?.target));
  const isLeaving = type === 'blur' || type === 'change';
  if (isLeaving && (entry.isLeaving || target === window || !isBeside())) return;
  entry.isLeaving = isLeaving;
  if (textOf(entry.field) !== entry.text) entry = null;
}

cave.checkEntry = () => {
  earlierParts = [];
  voidEntry({});
};

for (const type of ['pointerdown', 'change', 'blur']) addEventListener(type, voidEntry, true);
