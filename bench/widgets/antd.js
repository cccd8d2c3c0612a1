import {AutoComplete, Cascader, Checkbox, DatePicker, Input, InputNumber, Select, Slider, Switch} from 'antd';
import {CITIES, FEW, REGIONS, choices} from './form.js';
import {mount} from './react-form.js';

const field = (Kind, first, props) => [first, (value, set) =>
  <Kind aria-label="Field" style={{width: 300}} value={value} {...props}
    onChange={next => set(next?.target ? next.target.value : next)} />];
const regions = key => Object.entries(REGIONS).map(([label, towns]) =>
  ({label, value: label, [key]: towns.map(town => ({label: town, value: `${label} ${town}`}))}));
const grouped = text => `$ ${text}`.replace(/\B(?=(\d{3})+(?!\d))/g, ',');

mount({
  text: field(Input, ''),
  long: field(Input.TextArea, '', {showCount: true}),
  number: field(InputNumber, 3, {min: 1, max: 10}),
  whole: field(InputNumber, 3, {precision: 0}),
  money: field(InputNumber, 3, {formatter: grouped, parser: text => text.replace(/[$,\s]/g, '')}),
  date: field(DatePicker, null),
  select: field(Select, null, {options: choices(CITIES)}),
  search: field(Select, null, {options: choices(CITIES), showSearch: true}),
  multiple: field(Select, [], {options: choices(FEW), mode: 'multiple'}),
  groups: field(Select, null, {options: regions('options')}),
  suggest: field(AutoComplete, '', {options: choices(FEW)}),
  cascader: field(Cascader, [], {options: regions('children')}),
  slider: field(Slider, 10),
  reversed: field(Slider, 10, {reverse: true}),
  committed: [10, (_, set) => <Slider defaultValue={10} onChangeComplete={set} />],
  checkbox: [false, (value, set) => <Checkbox checked={value} onChange={e => set(e.target.checked)}>Field</Checkbox>],
  switch: field(Switch, false, {style: {}}),
});
