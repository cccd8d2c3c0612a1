// What moving a slider needs to know. The keys and the drag come from the service.
const numberOr = (text, otherwise = null) => (text?.trim() && Number.isFinite(+text) ? +text : otherwise);

// Waits a moment for it to be other than `earlier`, since a page may draw it a frame late.
cave.sliderValue = async (node, earlier) => {
  const read = () => (node.isConnected ? numberOr(textOf(fieldOf(node))) : null);
  await nextTask();
  for (let frames = 0; frames < 4 && read() === earlier; frames++) await nextFrame();
  return read();
};

// Puts a native range one step from the value, and names the key that takes that step.
cave.approach = (node, value, tell) => {
  const field = fieldOf(node);
  if (field.step === 'any') return null;
  const stepped = way => {
    const trial = field.cloneNode();
    trial.value = value;
    trial.stepUp(way);
    return +trial.value;
  };
  const from = [stepped(-1), stepped(1)].find(each => each !== value);
  if (from === undefined) return null;
  field.value = from;
  if (tell) announce(field);
  const {writingMode, direction} = getComputedStyle(field);
  const growsDown = writingMode.startsWith('vertical') && direction === 'ltr';
  return (from < value) !== growsDown ? 'ArrowUp' : 'ArrowDown';
};

// Some pages take a range's value only as the pointer lets go of it.
cave.letGo = node => {
  fieldOf(node).dispatchEvent(new PointerEvent('pointerup', {bubbles: true, composed: true}));
  fieldOf(node).dispatchEvent(new MouseEvent('mouseup', {bubbles: true, composed: true}));
};

// The two ends of the long, thin thing that a thumb runs on.
cave.track = node => {
  const boxes = [...upFrom(elementOf(node))].slice(0, 4).map(each => each.getBoundingClientRect());
  const isLong = ({width, height}) => Math.max(width, height) > Math.max(60, 3 * Math.min(width, height));
  const {left, right, top, bottom, width, height} = boxes.find(isLong) ?? boxes[0];
  const [x, y] = [left + width / 2, top + height / 2];
  return width > height ? [[left, y], [right - .5, y]] : [[x, bottom - .5], [x, top]];
};
