// Reading and setting fields. Text goes in through real input events, which the service sends.
const SET_DIRECTLY = ['date', 'datetime-local', 'month', 'week', 'time', 'range', 'color'];
const NOT_TEXT = ['checkbox', 'radio', 'file', 'button', 'submit', 'reset', 'image', 'hidden'];
const CODE_EDITOR = '.CodeMirror, .cm-editor, .monaco-editor, .ace_editor';
const CODE_LINE = '.CodeMirror-code .CodeMirror-line, .cm-line, .view-line, .ace_line';
const TALLEST_SELECT = 100;
const EDITABLE = 'input:not([type=hidden]), textarea, [contenteditable]:not([contenteditable=false])';

// The field that an element stands for: itself, its label's, or the only one inside it.
function fieldOf(node) {
  const element = elementOf(node);
  if (element.matches('input, textarea, select') || element.isContentEditable || element.editContext) {
    return element;
  }
  if (element.control) return element.control;
  const editor = closest(element, CODE_EDITOR);
  const inside = [...(editor ?? element.shadowRoot ?? element).querySelectorAll(EDITABLE)];
  return inside.length === 1 || (editor && inside.length) ? inside[0] : element;
}

function kindOf(field) {
  if (field instanceof HTMLSelectElement) return 'select';
  if (field instanceof HTMLInputElement) {
    return NOT_TEXT.includes(field.type) ? field.type : SET_DIRECTLY.includes(field.type) ? 'direct' : 'text';
  }
  const editable = field instanceof HTMLTextAreaElement || field.isContentEditable || field.editContext;
  if (!editable) return field.matches('[role=slider], [role=spinbutton]') ? 'stepper' : 'none';
  return closest(field, CODE_EDITOR) ? 'code' : field.isContentEditable ? 'rich' : 'text';
}

function textOf(field) {
  switch (kindOf(field)) {
    case 'code': {
      const lines = [...closest(field, CODE_EDITOR).querySelectorAll(CODE_LINE)];
      const top = line => line.getBoundingClientRect().top;
      const own = line => (line.querySelector('.cm-placeholder') ? '' : line.textContent);
      return lines.sort((a, b) => top(a) - top(b)).map(own).join('\n');
    }
    case 'rich': return field.innerText;
    case 'stepper': return field.ariaValueNow ?? '';
    default: return field.value ?? '';
  }
}

function checkedOf(field) {
  if (field.matches('input[type=checkbox], input[type=radio]')) {
    return field.indeterminate ? 'mixed' : String(field.checked);
  }
  return field.ariaChecked ?? field.ariaPressed ?? field.ariaSelected;
}

function decimalMarkOf(field) {
  try {
    const language = field.type === 'number' ? 'en' : closest(field, '[lang]')?.lang || 'en';
    return (1.5).toLocaleString(language).includes(',') ? ',' : '.';
  } catch {
    return '.'; // the page names no real language
  }
}

// A form that the browser validates speaks for itself when it is sent.
function limitsOf(field) {
  const isNative = field.type === 'number' && (!field.form || field.form.noValidate);
  return [[field.ariaValueMin, field.min], [field.ariaValueMax, field.max]]
    .map(([said, native]) => numberOr(said, isNative ? numberOr(native) : null));
}

cave.field = node => {
  const field = fieldOf(node);
  return {
    kind: kindOf(field),
    type: cave.tookSecret(field) ? 'password' : field.type ?? '',
    text: String(textOf(field)),
    checked: checkedOf(elementOf(node)) ?? checkedOf(field),
    readonly: field.readOnly === true || field.ariaReadOnly === 'true',
    multiple: field.multiple === true,
    suggests: field.matches('[autocomplete=off], [aria-autocomplete], [role=combobox]'),
    connected: field.isConnected,
    focused: hasFocus(field),
    numeric: field.matches('[type=number], [type=range], [role=spinbutton], [role=slider]'),
    invalid: closest(field, '[aria-invalid]')?.ariaInvalid === 'true',
    point: decimalMarkOf(field),
    limits: limitsOf(field),
    completed: field.selectionEnd === field.value?.length ? field.value?.slice(0, field.selectionStart) ?? '' : '',
  };
};

cave.fieldElement = fieldOf;

const hasFocus = field => {
  const active = focused(field.getRootNode());
  return Boolean(active) && (contains(field, active) || (active.isContentEditable && contains(active, field)));
};

// `caret` is "all", "end" or nothing. Returns whether keys would now reach the element.
cave.focus = (node, caret) => {
  const field = caret ? fieldOf(node) : elementOf(node).control ?? elementOf(node);
  cave.checkEntry();
  if (!hasFocus(field) || window !== top) field.focus({preventScroll: true});
  if (!hasFocus(field)) fieldOf(node).focus({preventScroll: true});
  if (!hasFocus(field) && !hasFocus(fieldOf(node))) return false;
  const kind = kindOf(field);
  if (caret && kind === 'text') guard = {field};
  if (caret && kind === 'text') field.select?.();
  if (caret && kind === 'rich') getSelection().selectAllChildren(field);
  if (caret === 'end' && kind !== 'code') getSelection().modify('move', 'forward', 'documentboundary');
  return true;
};

cave.isTypingPassword = () => focused()?.type === 'password';

cave.focusedField = node => {
  const field = focused(node.getRootNode()) ?? focused();
  return field && ['text', 'rich'].includes(kindOf(field)) && !field.readOnly && field.inputMode !== 'none' ? field : null;
};

function announce(field) {
  field.dispatchEvent(new Event('input', {bubbles: true, composed: true}));
  field.dispatchEvent(new Event('change', {bubbles: true}));
}

// Dates and sliders take no text, so a value is tried on a copy and then set as a picker sets it.
cave.setValue = (node, value, onlyTry) => {
  const field = fieldOf(node);
  const trial = field.cloneNode();
  trial.value = value;
  const same = field.type === 'range' ? value.trim() !== '' && Number(trial.value) === Number(value)
    : field.type === 'color' ? trial.value === value.toLowerCase() : Boolean(trial.value) || !value;
  if (!same) return {refused: true, nearest: trial.value};
  if (onlyTry) return {value: trial.value};
  field.focus({preventScroll: true});
  field.value = value;
  announce(field);
  return {value: trial.value};
};

// Code editors close brackets and indent what is typed, but leave pasted text as it is.
cave.paste = (node, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true, composed: true});
  return !focused(fieldOf(node).getRootNode()).dispatchEvent(event);
};
