import {DataGrid} from 'react-data-grid';
import 'react-data-grid/lib/styles.css';
import {createRoot} from 'react-dom/client';
import {FIELDS, ROWS} from './data.js';

const columns = FIELDS.map((key, at) => ({key, name: key, width: 180, frozen: !at}));
createRoot(host).render(<DataGrid columns={columns} rows={ROWS} style={{height: 500}} />);
