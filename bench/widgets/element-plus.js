import * as El from 'element-plus';
import 'element-plus/dist/index.css';
import {createApp, h, ref} from 'vue';
import {CITIES, FEW, choices, hold, shown} from './form.js';

const options = names => () => choices(names).map(each => h(El.ElOption, each));
const [Kind, first, props, slot] = {
  text: [El.ElInput, ''],
  long: [El.ElInput, '', {type: 'textarea'}],
  number: [El.ElInputNumber, 3, {min: 1, max: 10}],
  date: [El.ElDatePicker, null, {valueFormat: 'YYYY-MM-DD'}],
  select: [El.ElSelect, null, {}, options(CITIES)],
  search: [El.ElSelect, null, {filterable: true}, options(CITIES)],
  virtual: [El.ElSelectV2, null, {options: choices(CITIES)}],
  multiple: [El.ElSelect, [], {multiple: true}, options(FEW)],
  slider: [El.ElSlider, 10],
  checkbox: [El.ElCheckbox, false, {}, () => 'Field'],
  switch: [El.ElSwitch, false],
}[shown];

const value = ref(hold(first));
const bound = () => ({modelValue: value.value, 'onUpdate:modelValue': next => (value.value = hold(next))});
host.style = 'width: 360px; margin: 40px 40px 400px';
createApp(() => h(Kind, {ariaLabel: 'Field', ...props, ...bound()}, slot)).mount(host);
