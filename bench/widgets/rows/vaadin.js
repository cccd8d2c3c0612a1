import '@vaadin/grid';
import {FIELDS, ROWS} from './data.js';

const column = (field, at) => `<vaadin-grid-column path="${field}" header="${field}" ${at ? '' : 'frozen'}></vaadin-grid-column>`;
host.innerHTML = `<vaadin-grid>${FIELDS.map(column).join('')}</vaadin-grid>`;
host.firstChild.items = ROWS;
