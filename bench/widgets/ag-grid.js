import {AllCommunityModule, ModuleRegistry, createGrid} from 'ag-grid-community';
import {CITIES, FEW, hold} from './form.js';

ModuleRegistry.registerModules([AllCommunityModule]);
host.style = 'width: 900px; height: 300px';
createGrid(host, {
  rowData: CITIES.map((city, at) => ({city, note: `Note ${at + 1}`, seats: 101 + at, twin: 'City 1'})),
  defaultColDef: {editable: true},
  columnDefs: [
    {field: 'city', editable: false, filter: true, floatingFilter: true},
    {field: 'note'},
    {field: 'seats', cellEditorParams: {max: 500}},
    {field: 'twin', cellEditor: 'agSelectCellEditor', cellEditorParams: {values: FEW}, valueFormatter: ({value, data}) => (data ? `To ${value} from ${data.seats}` : value)},
  ],
  rowSelection: {mode: 'multiRow'},
  stopEditingWhenCellsLoseFocus: true,
  onCellValueChanged: ({data, newValue}) => hold([data.city, newValue]),
  onSelectionChanged: ({api}) => hold(api.getSelectedRows().map(row => row.city)),
  onFilterChanged: ({api}) => hold(api.getDisplayedRowCount()),
});
