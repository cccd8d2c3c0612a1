import {Table, TableBody, TableCell, TableFooter, TableHead, TablePagination, TableRow} from '@mui/material';
import {useState} from 'react';
import {createRoot} from 'react-dom/client';
import {FIELDS, ROWS} from './data.js';

const line = cells => <TableRow key={cells[0]}>{cells.map((cell, at) => <TableCell key={at}>{cell}</TableCell>)}</TableRow>;

function Orders() {
  const [page, setPage] = useState(0);
  return (
    <Table>
      <TableHead>{line(FIELDS)}</TableHead>
      <TableBody>{ROWS.slice(page * 10, page * 10 + 10).map(row => line(FIELDS.map(field => row[field])))}</TableBody>
      <TableFooter>
        <TableRow><TablePagination count={ROWS.length} page={page} rowsPerPage={10} onPageChange={(_, next) => setPage(next)} /></TableRow>
      </TableFooter>
    </Table>
  );
}

createRoot(host).render(<Orders />);
