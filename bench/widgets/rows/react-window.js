import {createRoot} from 'react-dom/client';
import {List} from 'react-window';
import {FIELDS, ROWS} from './data.js';

const Row = ({index, style, ariaAttributes}) => (
  <div style={{...style, display: 'flex'}} {...ariaAttributes}>
    {FIELDS.map(field => <div key={field} style={{width: 150, overflow: 'hidden', whiteSpace: 'nowrap'}}>{ROWS[index][field]}</div>)}
  </div>
);
createRoot(host).render(<List rowComponent={Row} rowCount={ROWS.length} rowHeight={32} rowProps={{}} style={{height: 480}} />);
