// A small application made from a seed: records in some layout, language and way of drawing.
// `start(seed)` makes one, `change(seed)` alters it behind the agent's back, and `hits` lists the
// records whose button was clicked.
const LANGUAGES = {
  en: ['Delete', 'Edit', 'N min ago', 'Open,In progress,Shipped,On hold', 'Report,Picture,Sheet',
    'garden bench lamp budget ticket kettle window harbour ladder carpet pillow engine meadow basket'],
  de: ['Löschen', 'Öffnen', 'vor N Minuten', 'Offen,In Bearbeitung,Versandt,Storniert', 'Bericht,Bild,Tabelle',
    'Garten Bank Lampe Konto Karte Kessel Fenster Hafen Leiter Teppich Kissen Motor Wiese Korb'],
  fr: ['Supprimer', 'Transférer', 'il y a N min', 'Ouvert,En cours,Expédié,Annulé', 'Rapport,Image,Tableau',
    'jardin banc lampe budget billet bouilloire fenêtre port échelle tapis oreiller moteur pré panier'],
  ru: ['Удалить', 'Назад', 'N мин назад', 'Новый,В работе,Отправлен,Отменён', 'Отчёт,Снимок,Таблица',
    'сад скамья лампа бюджет билет чайник окно гавань лестница ковёр подушка мотор луг корзина'],
  ja: ['削除', '転送', 'N分前', '未対応,対応中,発送済み,保留', '報告書,画像,表',
    '庭 椅子 照明 予算 切符 急須 窓 港 梯子 絨毯 枕 機関 草原 籠'],
  ar: ['حذف', 'تعديل', 'قبل N دقائق', 'مفتوح,قيد التنفيذ,مشحون,ملغى', 'تقرير,صورة,جدول',
    'حديقة مقعد مصباح ميزانية تذكرة إبريق نافذة ميناء سلم سجادة وسادة محرك مرج سلة'],
};
// Each is the element around the records, a record's, and a cell's.
const LAYOUTS = {
  table: ['table', 'tr', 'td'],
  list: ['ul', 'li', 'span'],
  cards: ['div', 'div', 'p'],
  articles: ['section', 'article', 'div'],
  'aria grid': ['div role=grid', 'div role=row', 'div role=gridcell'],
  'css grid': ['div', 'div', 'div'],
  sentence: ['ol', 'li', 'span'],
};
const DRAWINGS = ['keyed', 'recycled', 'rebuilt'];

function chance(seed) {
  const next = () => {
    seed = (Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) + 0x9e3779b9) | 0;
    return ((Math.imul(seed ^ (seed >>> 13), 0x297a2d39) >>> 8) & 0xffffff) / 2 ** 24;
  };
  const below = most => Math.floor(next() * most);
  const pick = items => items[below(items.length)];
  const shuffled = items => items.map(item => [next(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
  return {next, below, pick, shuffled};
}

let app, records, made, names;
window.hits = [];

function newRecord(by) {
  let name;
  do name = `${by.pick(app.words)} ${by.pick(app.words)}`; while (names.has(name));
  names.add(name);
  // With a code to tell them apart, two records may share a name.
  if (app.fields.includes('code') && records.length && by.next() < 0.1) name = by.pick(records).name;
  return {
    id: ++made, name, code: `${app.prefix}${app.firstCode + made}`, kind: by.pick(app.kinds),
    status: by.pick(app.statuses), cents: 500 + by.below(90000), age: 2 + by.below(40),
  };
}

const textOf = (record, field, at) => ({
  position: String(at + 1),
  age: app.ago.replace('N', record.age),
  amount: (record.cents / 100).toFixed(2).replace('.', app.language === 'en' ? '.' : ','),
})[field] ?? record[field];

function element(spec) {
  const [tag, role] = spec.split(' role=');
  return Object.assign(document.createElement(tag), role ? {role} : {});
}

function newRow() {
  const [, rowTag, cellTag] = LAYOUTS[app.layout];
  const row = element(rowTag);
  const count = app.layout === 'sentence' ? 1 : app.fields.length;
  row.append(...Array.from({length: count + 1}, () => element(cellTag)));
  for (const label of app.buttons) row.lastChild.append(Object.assign(element('button'), {textContent: label}));
  if (app.layout === 'list') for (const cell of row.children) cell.style.marginInlineEnd = '1em';
  if (app.layout === 'css grid') row.style.display = 'contents';
  return row;
}

function fill(row, record, at) {
  const texts = app.fields.map(field => textOf(record, field, at));
  (app.layout === 'sentence' ? [`${texts.join(' · ')} `] : texts).forEach((text, n) => {
    if (row.children[n].textContent !== text) row.children[n].textContent = text;
  });
  row.querySelector('button').onclick = () => hits.push(record.id);
  return Object.assign(row, {record: record.id});
}

function draw(anew) {
  if (anew || app.drawing === 'rebuilt') {
    const holder = element(LAYOUTS[app.layout][0]);
    if (app.layout === 'css grid') {
      holder.style = `display:grid;grid-template-columns:repeat(${app.fields.length + 1},auto)`;
    }
    document.body.replaceChildren(Object.assign(element('h1'), {textContent: app.title}), holder);
  }
  const holder = document.body.lastChild;
  const old = [...holder.children];
  const rowFor = (record, at) => (app.drawing === 'keyed' ? old.find(row => row.record === record.id) : old[at]);
  const rows = records.map((record, at) => fill(rowFor(record, at) ?? newRow(), record, at));
  for (const row of old) if (!rows.includes(row)) row.remove();
  rows.forEach((row, at) => holder.children[at] === row || holder.insertBefore(row, holder.children[at]));
}

const CHANGES = {
  sort: by => (records = by.shuffled(records)),
  insert: by => records.splice(by.below(2) * by.below(records.length), 0, newRecord(by)),
  remove: by => records.length > 1 && records.splice(by.below(records.length), 1),
  filter: by => (records = records.filter((_, at) => !at || by.next() < 0.6)),
  scroll: by => (records = [...records.slice(2), newRecord(by), newRecord(by)]),
  'next page': by => (records = records.map(() => newRecord(by))),
  status: by => [by.pick(records), by.pick(records)].forEach(record => (record.status = by.pick(app.statuses))),
  tick: by => records.forEach(record => {
    record.age++;
    record.cents += Math.round(record.cents * (by.next() - 0.5) / 25);
  }),
  // Another record takes a row, and differs from the last in only its code or its name.
  'look-alike': by => {
    const at = by.below(records.length);
    const {id, name, code} = newRecord(by);
    const keepsName = app.fields.includes('code') && by.below(2);
    records[at] = {...records[at], id, code, ...(keepsName ? {} : {name})};
  },
};

const state = () => ({
  kind: `${app.layout}, ${app.drawing}, ${app.language}`,
  button: app.buttons[0],
  records: records.map(({id, name, code}) => ({id, name: app.fields.includes('code') ? code : name})),
});

window.start = seed => {
  const by = chance(seed);
  const language = by.pick(Object.keys(LANGUAGES));
  const [first, second, ago, statuses, kinds, words] = LANGUAGES[language];
  const extras = ['code', 'kind', 'amount', 'age'].filter(() => by.below(2));
  app = {
    language, ago, statuses: statuses.split(','), kinds: kinds.split(','), words: words.split(' '),
    layout: by.pick(Object.keys(LAYOUTS)), drawing: by.pick(DRAWINGS), title: by.pick(kinds.split(',')),
    fields: [...(by.below(5) ? [] : ['position']), ...by.shuffled(['name', 'status', ...extras])],
    buttons: by.shuffled([first, second]).slice(by.below(2)),
    prefix: by.pick(['TK-', '#', '']), firstCode: by.pick([100, 2040, 98000]),
  };
  [records, made, names, hits.length] = [[], 0, new Set(), 0];
  for (let count = 2 + by.below(11); count; count--) records.push(newRecord(by));
  document.dir = language === 'ar' ? 'rtl' : 'ltr';
  draw(true);
  return state();
};

window.change = seed => {
  const by = chance(seed);
  const changes = by.shuffled(Object.keys(CHANGES)).slice(0, 1 + by.below(2));
  for (const name of changes) CHANGES[name](by);
  draw();
  return {...state(), changes};
};
