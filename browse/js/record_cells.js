// Reads a cell whole: its text, and apart from that its buttons, pictures and ticks.
const BUTTON = 'button, [role=button], input[type=button], input[type=submit], [role=menu], [role=tooltip]';
const ICON_FONT = /icon|symbols|awesome/i;
const TALLEST_ICON = 48;
const FILE_NAME = /\.(jpe?g|png|gif|svg|webp|avif|tiff?)$/i;

function valueOf(element) {
  if (element.matches('select')) return [...element.selectedOptions].map(option => option.label).join(', ');
  return element.type === 'password' || cave.tookSecret(element) ? '' : element.value;
}

// An icon stands for a value, such as a tick or a medal. A photograph's name only describes it.
// So does a file's name, which many sites put there for want of another.
const isIcon = picture => !FILE_NAME.test(picture.alt ?? '') &&
  (number(picture, 'height') || picture.getBoundingClientRect().height) <= TALLEST_ICON;

// Gathers a cell's text. A button's words, a picture's name and a tick are kept apart.
function gather(node, cell) {
  for (const child of childrenOf(node)) {
    if (child.nodeType === Node.TEXT_NODE) cell.text += cell.keepsLines ? child.data : child.data.replace(/\s+/g, ' ');
    else if (child instanceof Element) gatherElement(child, cell);
  }
}

function gatherElement(element, cell) {
  const style = getComputedStyle(element);
  if (style.display === 'none' || style.visibility !== 'visible') return;
  if (element.matches('input[type=checkbox], input[type=radio], [role=checkbox], [role=switch]')) {
    cell.tick = String(element.checked ?? element.ariaChecked === 'true');
  } else if (element.matches(BUTTON)) {
    cell.button = `${cell.button ?? ''} ${element.innerText || element.value || ''}`.trim();
  } else if (element.matches('input, select, textarea')) {
    cell.text += ` ${valueOf(element)} `;
  } else if (element.matches('img, svg, [role=img]') || (!element.childElementCount && ICON_FONT.test(style.fontFamily))) {
    if (isIcon(element)) cell.picture ||= element.alt || element.ariaLabel || element.title || squeeze(element.textContent);
  } else {
    if (element.href?.startsWith?.('http')) cell.url ??= element.href;
    const apart = element.localName === 'br' || !/^(inline|contents|ruby)/.test(style.display) ? '\n'
      : style.display.startsWith('inline-') || parseFloat(style.marginLeft) + parseFloat(style.marginRight) > 2 ? ' ' : '';
    const isRaised = style.verticalAlign === 'super' && /\S$/.test(cell.text) && /^\d/.test(element.textContent);
    const struck = style.textDecorationLine.includes('line-through') && element.textContent.trim() ? '~~' : '';
    cell.text += (isRaised ? '^' : apart) + struck;
    const outer = cell.keepsLines;
    cell.keepsLines = style.whiteSpace.startsWith('pre');
    gather(element, cell);
    cell.keepsLines = outer;
    cell.text += struck + apart;
    if (!element.firstChild) cell.picture ||= element.ariaLabel || element.title;
  }
}

function cellOf(nodes, style) {
  const cell = {text: '', keepsLines: style.whiteSpace.startsWith('pre')};
  gather({childNodes: nodes}, cell);
  return {...cell, text: squeeze(cell.text), keepsLines: undefined};
}

function tableCell(element) {
  const style = getComputedStyle(element);
  return style.display === 'none' ? [] : [{
    ...cellOf(childrenOf(element), style),
    column: number(element, 'aria-colindex'),
    wide: element.colSpan > 1 ? element.colSpan : number(element, 'aria-colspan') || 1,
    high: element.rowSpan === 0 ? 65534 : element.rowSpan > 1 ? element.rowSpan : number(element, 'aria-rowspan') || 1,
    heads: element.matches('th:not([scope=row], [role=rowheader]), [role=columnheader]'),
  }];
}
