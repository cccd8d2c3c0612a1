import {useState} from 'react';
import {createRoot} from 'react-dom/client';
import {TableVirtuoso, Virtuoso} from 'react-virtuoso';
import {FIELDS, ROWS, fetchRows, has} from './data.js';

const Table = () => (
  <TableVirtuoso
    style={{height: 500}} data={ROWS}
    fixedHeaderContent={() => <tr>{FIELDS.map(field => <th key={field}>{field}</th>)}</tr>}
    itemContent={(_, row) => FIELDS.map(field => <td key={field}>{row[field]}</td>)}
  />
);
const card = (_, row) => (
  <div style={{padding: 8}}>
    <h4>{row.Code}</h4>{row.Status && <mark>{row.Status}</mark>}<address>{row.Name}</address>
    {row.Note && <p>{row.Note}</p>}<b>{row.Amount}</b>
  </div>
);

function Feed() {
  const [rows, setRows] = useState(ROWS.slice(0, 30));
  const more = async () => setRows([...rows, ...await fetchRows(rows.length, 30)]);
  return <Virtuoso useWindowScroll data={rows} itemContent={card} endReached={more} />;
}

createRoot(host).render(has('table') ? <Table /> : <Feed />);
