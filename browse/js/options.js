// Reads the options of selects, native and custom, and what a custom one shows as chosen.
const SEEK_MS = 2000;

cave.options = node => [...fieldOf(node).options].filter(option => !option.hidden).map(option => ({
  index: option.index,
  label: squeeze(option.label),
  group: squeeze(option.closest('optgroup')?.label ?? ''),
  value: option.value,
  disabled: option.matches(':disabled'),
  selected: option.selected,
}));

cave.choose = (node, indexes) => {
  const select = fieldOf(node);
  select.focus({preventScroll: true});
  if (!select.multiple) select.selectedIndex = indexes[0];
  else for (const option of select.options) option.selected = indexes.includes(option.index);
  announce(select);
};

cave.isInDialog = node => Boolean(closest(node, 'dialog, [role=dialog], [role=alertdialog], [aria-modal]'));
cave.isNativeOption = node => node instanceof HTMLOptionElement;
cave.searchField = node => (kindOf(fieldOf(node)) === 'text' && !fieldOf(node).readOnly ? fieldOf(node) : null);

const linesOf = element => (element.innerText ?? '').split('\n').map(squeeze).filter(Boolean);

// What an option may be called: its text less what a style sheet adds, or one line of it.
cave.labelsOf = node => [node.textContent, ...linesOf(elementOf(node))];

// A group's own name, or else the nearest heading above: a thing that is built unlike the option.
cave.groupOf = node => {
  const option = closest(node, '[role=option], [role^=menuitem], li') ?? elementOf(node);
  const group = closest(option, '[role=group]');
  const name = group?.ariaLabel ?? group?.ariaLabelledByElements?.[0]?.textContent;
  if (name) return squeeze(name);
  const buildOf = each => [each.localName, each.role, ...[...each.classList].slice(0, 2)].join();
  const isItem = each => (option.role ? each.role === option.role
    : each.localName === option.localName && getComputedStyle(each).cursor === getComputedStyle(option).cursor &&
      (buildOf(each) + ',').startsWith(buildOf(option).split(',').slice(0, 3).join() + ','));
  for (const level of [...upFrom(option)].slice(0, 3)) {
    if (level.matches('[role=listbox], [role=menu], body') || (level !== option && isFloating(level))) break;
    for (let each = level; (each = each.previousElementSibling);) {
      const isHeading = !isItem(each) && ![...each.querySelectorAll('*')].some(isItem);
      if (isHeading && linesOf(each).length === 1) return linesOf(each)[0];
    }
  }
  return '';
};

const isFloating = element => ['absolute', 'fixed'].includes(getComputedStyle(element).position) &&
  element.childElementCount > 1;

function showsLabel(pane, label) {
  const {top, bottom} = pane.getBoundingClientRect();
  const hasIt = each => squeeze(each.textContent).toLowerCase().includes(label);
  const isInSight = box => box.height && box.bottom > top && box.top < bottom;
  return [...pane.querySelectorAll('*')]
    .some(each => hasIt(each) && ![...each.children].some(hasIt) && isInSight(each.getBoundingClientRect()));
}

// Pages through a list without a look at the whole page, until it shows the label.
cave.seek = async (pane, label, fromTop) => {
  const labels = new Set();
  const done = outcome => ({outcome, labels: [...labels]});
  const deadline = performance.now() + SEEK_MS;
  for (let isFirst = fromTop; performance.now() < deadline; isFirst = false) {
    const [at, text] = [pane.scrollTop, pane.textContent];
    pane.scrollTo({top: isFirst ? 0 : at + pane.clientHeight * .9, behavior: 'instant'});
    if (pane.scrollTop === at && !isFirst) return done('end');
    for (let frames = 0; frames < 3 && (!frames || pane.textContent === text); frames++) {
      await nextFrame();
      await nextTask();
    }
    linesOf(pane).forEach(line => labels.add(line));
    if (showsLabel(pane, label)) return done('found');
    if (!isFirst && pane.scrollTop === at) return done('deaf');
  }
  return done('more');
};

cave.popup = node => {
  const chooser = elementOf(node);
  const id = chooser.getAttribute('aria-controls') ?? chooser.getAttribute('aria-owns');
  return chooser.getRootNode().getElementById?.(id?.trim().split(/\s+/)[0]) ?? null;
};

// A trigger is named by its choice, so after a rebuild only its place tells which one it is.
cave.keepPlace = node => void places.set(node, placeOf(elementOf(node)));
cave.heir = node => (node.isConnected ? node : heirAt(places.get(node)));
cave.ownDisplay = node => `${fieldOf(node).value ?? ''}\n${withoutNativeOptions(elementOf(node))}`;

// The text that a custom select shows around its control.
cave.widgetText = node => [...upFrom(elementOf(node))].slice(0, 6)
  .filter((each, at) => at < 3 || (each.offsetHeight < TALLEST_SELECT && each.querySelectorAll(EDITABLE).length === 1))
  .filter((each, at) => !at || (each.textContent.length < 300 && !each.querySelector('[role=option], [role^=menuitem]')))
  .map(each => `${each.value ?? ''}\n${withoutNativeOptions(each)}`).join('\n');

const withoutNativeOptions = element => [...element.querySelectorAll('select')]
  .reduce((text, select) => text.replace(select.innerText, ''), element.innerText ?? '');
