import {Button, Card, List, Tag, Typography} from 'antd';
import {createRoot} from 'react-dom/client';
import {ROWS} from './data.js';

const card = row => (
  <List.Item>
    <Card title={row.Code} extra={row.Status && <Tag>{row.Status}</Tag>} actions={[<Button>Open</Button>]}>
      <Card.Meta title={row.Name} description={row.Note} />
      <Typography.Text strong>{row.Amount}</Typography.Text>
    </Card>
  </List.Item>
);
createRoot(host).render(<List grid={{column: 3, gutter: 16}} pagination={{pageSize: 9}} dataSource={ROWS} renderItem={card} />);
