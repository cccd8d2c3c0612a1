import {Checkbox, DropdownMenu, Select, Slider, Switch} from 'radix-ui';
import {CITIES, FEW, REGIONS} from './form.js';
import {mount} from './react-form.js';

const SHEET = {background: 'white', border: '1px solid', maxHeight: 240};
const BOX = {display: 'block', width: 24, height: 24, background: 'gray'};

const item = (name, value) =>
  <Select.Item key={value} value={value}><Select.ItemText>{name}</Select.ItemText></Select.Item>;
const select = items => ['', (value, set) => <Select.Root value={value} onValueChange={set}>
  <Select.Trigger aria-label="Field"><Select.Value placeholder="Choose" /></Select.Trigger>
  <Select.Portal><Select.Content position="popper" style={SHEET}>
    <Select.Viewport>{items}</Select.Viewport>
  </Select.Content></Select.Portal></Select.Root>];
const slider = (props, event = 'onValueChange') => [10, (_, set) =>
  <Slider.Root defaultValue={[10]} {...props} {...{[event]: ([next]) => set(next)}}
    style={{position: 'relative', display: 'flex', width: 200, height: props.orientation ? 200 : 24}}>
    <Slider.Track style={{flexGrow: 1, background: 'silver'}} /><Slider.Thumb aria-label="Field" style={BOX} />
  </Slider.Root>];
const toggle = ({Root}) => [false, (value, set) =>
  <Root aria-label="Field" style={BOX} checked={value} onCheckedChange={set} />];

mount({
  select: select(CITIES.map(name => item(name, name))),
  groups: select(Object.entries(REGIONS).map(([region, towns]) => <Select.Group key={region}>
    <Select.Label>{region}</Select.Label>{towns.map(town => item(town, `${region} ${town}`))}</Select.Group>)),
  menu: ['', (value, set) => <DropdownMenu.Root><DropdownMenu.Trigger>Field</DropdownMenu.Trigger>
    <DropdownMenu.Portal><DropdownMenu.Content style={SHEET}>
      {FEW.map(name => <DropdownMenu.Item key={name} onSelect={() => set(name)}>{name}</DropdownMenu.Item>)}
    </DropdownMenu.Content></DropdownMenu.Portal></DropdownMenu.Root>],
  slider: slider({}),
  reversed: slider({dir: 'rtl'}),
  vertical: slider({orientation: 'vertical', inverted: true}),
  committed: slider({}, 'onValueCommit'),
  wide: slider({max: 1000}),
  coarse: slider({step: 10}),
  checkbox: toggle(Checkbox),
  switch: toggle(Switch),
});
