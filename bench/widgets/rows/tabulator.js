import {TabulatorFull} from 'tabulator-tables';
import 'tabulator-tables/dist/css/tabulator.css';
import {FIELDS, ROWS, has} from './data.js';

new TabulatorFull(host, {
  data: ROWS,
  renderHorizontal: has('wide') ? 'virtual' : 'basic',
  columns: FIELDS.map((field, at) => ({title: field, field, width: 200, frozen: !at})),
  ...(has('paged') ? {pagination: true, paginationSize: 20, paginationCounter: 'rows'} : {height: 450}),
});
