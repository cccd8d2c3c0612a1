import DataTable from 'datatables.net-dt';
import 'datatables.net-dt/css/dataTables.dataTables.css';
import {FIELDS, ROWS, has} from './data.js';

new DataTable(host.appendChild(document.createElement('table')), {
  data: ROWS,
  columns: FIELDS.map(field => ({title: field, data: field, render: DataTable.render.text()})),
  ...(has('scrolled') && {scrollY: 300, scrollX: true, pageLength: 25}),
});
