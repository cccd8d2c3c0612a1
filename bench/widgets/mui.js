import {Autocomplete, Checkbox, FormControlLabel, MenuItem, Rating, Slider, Switch, TextField} from '@mui/material';
import {DatePicker, LocalizationProvider} from '@mui/x-date-pickers';
import {AdapterDayjs} from '@mui/x-date-pickers/AdapterDayjs';
import {CITIES, FEW} from './form.js';
import {mount} from './react-form.js';

const typed = (value, set) => ({label: 'Field', value, onChange: event => set(event.target.value)});
const given = (value, set) => ({value, onChange: (_, next) => set(next)});
const items = names => names.map(name => <MenuItem key={name} value={name}>{name}</MenuItem>);
const toggle = Kind => [false, (value, set) =>
  <FormControlLabel label="Field" control={<Kind checked={value} onChange={(_, on) => set(on)} />} />];

mount({
  text: ['', (...held) => <TextField {...typed(...held)} />],
  long: ['', (...held) => <TextField multiline maxRows={5} {...typed(...held)} />],
  limited: ['', (...held) => <TextField slotProps={{htmlInput: {maxLength: 6}}} {...typed(...held)} />],
  select: ['City 1', (...held) => <TextField select {...typed(...held)}>{items(CITIES)}</TextField>],
  multiple: [[], (...held) =>
    <TextField select fullWidth slotProps={{select: {multiple: true}}} {...typed(...held)}>{items(FEW)}</TextField>],
  search: [null, (...held) =>
    <Autocomplete options={CITIES} {...given(...held)} renderInput={props => <TextField {...props} label="Field" />} />],
  slider: [10, (...held) => <Slider aria-label="Field" {...given(...held)} />],
  committed: [10, (_, set) => <Slider aria-label="Field" defaultValue={10} onChangeCommitted={(_, next) => set(next)} />],
  rating: [1, (...held) => <Rating {...given(...held)} />],
  checkbox: toggle(Checkbox),
  switch: toggle(Switch),
  date: [null, (value, set) => <LocalizationProvider dateAdapter={AdapterDayjs}>
    <DatePicker label="Field" value={value} onChange={set} /></LocalizationProvider>],
});
