import {ElPagination, ElTable, ElTableColumn, ElTableV2} from 'element-plus';
import 'element-plus/dist/index.css';
import {createApp, h, ref} from 'vue';
import {FIELDS, ROWS, has} from './data.js';

const page = ref(1);
const paged = () => [
  h(ElTable, {data: ROWS.slice(page.value * 20 - 20, page.value * 20), height: 400}, () => [
    h(ElTableColumn, {type: 'selection'}),
    ...FIELDS.map((field, at) => h(ElTableColumn, {prop: field, label: field, width: 220, fixed: !at, sortable: true, showOverflowTooltip: true})),
  ]),
  h(ElPagination, {total: ROWS.length, pageSize: 20, layout: 'total, prev, pager, next', currentPage: page.value, 'onUpdate:currentPage': next => (page.value = next)}),
];
const virtual = () => h(ElTableV2, {
  data: ROWS, rowKey: 'Code', width: 900, height: 500, fixed: true,
  columns: FIELDS.map((field, at) => ({key: field, dataKey: field, title: field, width: 180, fixed: !at})),
});
createApp(has('virtual') ? virtual : paged).mount(host);
