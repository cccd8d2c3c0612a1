// Colours as they are painted, and the contrast of text with what lies behind it.
const paints = new Map();
let swatch = null;

// A canvas reads every notation that CSS has, such as oklch() and color-mix().
function rgbaOf(colour) {
  if (!paints.has(colour)) {
    const plain = /^rgba?\(([\d.]+), ([\d.]+), ([\d.]+)(?:, ([\d.]+))?\)$/.exec(colour);
    if (plain) return [+plain[1], +plain[2], +plain[3], +(plain[4] ?? 1)];
    swatch ??= new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
    swatch.clearRect(0, 0, 1, 1);
    swatch.fillStyle = colour;
    swatch.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = swatch.getImageData(0, 0, 1, 1).data;
    paints.set(colour, [red, green, blue, alpha / 255]);
  }
  return paints.get(colour);
}

const hexOf = colour => '#' + colour.slice(0, 3).map(part => Math.round(part).toString(16).padStart(2, '0')).join('');

function laidOver(top, below) {
  const alpha = top[3] + below[3] * (1 - top[3]);
  const mixed = at => (top[at] * top[3] + below[at] * below[3] * (1 - top[3])) / (alpha || 1);
  return [mixed(0), mixed(1), mixed(2), alpha];
}

function canvasColour() {
  const meta = document.querySelector('meta[name=color-scheme]')?.content ?? '';
  const schemes = getComputedStyle(document.documentElement).colorScheme.replace('normal', meta);
  const isDark = schemes.includes('dark') && (!schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return isDark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

// `layers` are elements, nearest first. An element's opacity fades all that it holds as one.
function paintedThrough(colour, layers, holds = () => true) {
  for (const layer of layers) {
    const style = getComputedStyle(layer);
    colour = laidOver(colour, rgbaOf(style.backgroundColor));
    if (holds(layer)) colour[3] *= style.opacity;
  }
  return laidOver(colour, canvasColour());
}

function luminance(colour) {
  const [red, green, blue] = colour.map(part => part / 255)
    .map(part => (part <= .04045 ? part / 12.92 : ((part + .055) / 1.055) ** 2.4));
  return .2126 * red + .7152 * green + .0722 * blue;
}

function contrastOver(element, layers) {
  const holds = layer => contains(layer, element);
  const ink = paintedThrough(rgbaOf(getComputedStyle(element).webkitTextFillColor), layers, holds);
  const ground = paintedThrough([0, 0, 0, 0], layers, holds);
  const [dark, light] = [ink, ground].map(luminance).sort((one, other) => one - other);
  return {ratio: (light + .05) / (dark + .05), ink: hexOf(ink), ground: hexOf(ground)};
}

// How far the page can be scrolled sideways. A phone widens its window to fit, so that is no guide.
function sidewaysScroll() {
  const root = rootScroller();
  const over = root.scrollWidth - root.clientWidth;
  return over > 1 && !/hidden|clip/.test(windowOverflow().overflowX) ? over : 0;
}

// The window takes its overflow from the root element, or else from the body.
function windowOverflow() {
  const style = getComputedStyle(document.documentElement);
  return style.overflow === 'visible' && document.body ? getComputedStyle(document.body) : style;
}

cave.appearance = () => {
  const fillsThePage = each => each.offsetWidth >= innerWidth * .9 && each.offsetHeight >= innerHeight * .5;
  const middle = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const ground = [...upFrom(middle)].find(each => fillsThePage(each) && contains(document.body, each));
  const element = ground ?? document.body ?? document.documentElement;
  const {ink, ground: background} = contrastOver(element, [...upFrom(element)]);
  return {background, text: ink, sideways: sidewaysScroll()};
};

cave.knowsZone = timeZone => {
  try {
    return Boolean(new Intl.DateTimeFormat('en', {timeZone}));
  } catch {
    return false;
  }
};
