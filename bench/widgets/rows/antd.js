import {Button, Table, Tag} from 'antd';
import {createRoot} from 'react-dom/client';
import {FIELDS, ROWS, has} from './data.js';

const drawn = {Status: text => <Tag color="blue">{text}</Tag>, Code: text => <a href={`#${text}`}>{text}</a>};
const columns = FIELDS.map((field, at) => ({
  title: field, dataIndex: field, width: 150, ellipsis: true, sorter: at < 2, render: drawn[field], fixed: !at && 'left',
}));
columns.push({title: 'Action', width: 120, render: () => <Button type="link">Delete</Button>});
const layout = has('virtual') ? {virtual: true, scroll: {x: 1200, y: 400}, pagination: false}
  : {rowSelection: {}, scroll: {x: 1200}, pagination: {showTotal: total => `Total ${total} items`}};
createRoot(host).render(<Table rowKey="Code" columns={columns} dataSource={ROWS} {...layout} />);
