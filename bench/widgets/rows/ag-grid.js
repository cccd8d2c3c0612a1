import {AllCommunityModule, ModuleRegistry, createGrid} from 'ag-grid-community';
import {FIELDS, ROWS, fetchRows, has} from './data.js';

ModuleRegistry.registerModules([AllCommunityModule]);
host.style = 'width: 1000px; height: 600px';
const getRows = async ({startRow, endRow, successCallback}) =>
  successCallback(await fetchRows(startRow, endRow - startRow), endRow >= ROWS.length ? ROWS.length : -1);
createGrid(host, {
  columnDefs: FIELDS.map((field, at) => ({field, headerName: field, pinned: at ? null : 'left'})),
  ...(has('fetched') ? {rowModelType: 'infinite', datasource: {getRows}} : {rowData: ROWS}),
  ...(has('paged') && {pagination: true, defaultColDef: {filter: true, floatingFilter: true}}),
});
