import './jquery.js';
import 'bootstrap-table/dist/bootstrap-table.js';
import 'bootstrap/dist/css/bootstrap.css';
import 'bootstrap-table/dist/bootstrap-table.css';
import {FIELDS, ROWS, has} from './data.js';

jQuery('<table>').appendTo(host).bootstrapTable({
  data: ROWS, escape: true, search: true,
  columns: [{checkbox: true}, ...FIELDS.map(field => ({field, title: field, sortable: true}))],
  ...(has('virtual') ? {height: 500, virtualScroll: true} : {pagination: true}),
});
