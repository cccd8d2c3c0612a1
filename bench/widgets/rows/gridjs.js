import {Grid} from 'gridjs';
import 'gridjs/dist/theme/mermaid.css';
import {FIELDS, ROWS} from './data.js';

const data = ROWS.map(row => FIELDS.map(field => row[field]));
new Grid({columns: FIELDS, data, sort: true, pagination: {limit: 10}}).render(host);
