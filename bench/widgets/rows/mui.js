import {DataGrid} from '@mui/x-data-grid';
import {createRoot} from 'react-dom/client';
import {FIELDS, ROWS} from './data.js';

host.style = 'width: 900px; height: 520px';
const columns = FIELDS.map(field => ({field, width: 170}));
createRoot(host).render(<DataGrid rows={ROWS} columns={columns} getRowId={row => row.Code} checkboxSelection />);
