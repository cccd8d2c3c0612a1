// For flows, which load the page anew. What `keep` was given is what the next load shows.
const OVERNIGHT = {
  sort: CHANGES.sort, insert: CHANGES.insert, remove: CHANGES.remove, tick: CHANGES.tick, status: CHANGES.status,
  'new markup': by => (app.layout = by.pick(Object.keys(LAYOUTS))),
  'new columns': by => (app.fields = by.shuffled(app.fields.filter(field => field !== 'position'))),
  gone: (by, meant) => (records = records.filter(record => record !== meant)),
  alone: (by, meant) => (records = [by.below(2) ? meant : newRecord(by)]),
  doubled: (by, meant) => records.splice(by.below(records.length + 1), 0, {...meant, id: ++made}),
  // As TK-204 is to TK-20, and "garden bench lamp" to "garden bench".
  'longer twin': (by, meant) => records.splice(by.below(records.length + 1), 0, {
    ...meant, id: ++made, code: `${meant.code}${by.below(10)}`, name: `${meant.name} ${by.pick(app.words)}`,
  }),
  copy: (by, meant) => records.splice(by.below(records.length + 1), 0, {
    ...meant, code: newRecord(by).code, id: made, name: meant.name + by.pick([' (copy)', ' - Copy', ', old']),
  }),
  'look-alike': (by, meant) => {
    const {id, name, code} = newRecord(by);
    const other = {...meant, id, code, ...(app.fields.includes('code') ? {} : {name})};
    records = records.map(record => (record === meant ? other : record));
  },
};

function show({seed, night, meant}) {
  start(seed);
  const by = chance(night ?? 0);
  const changes = night === undefined ? [] : by.shuffled(Object.keys(OVERNIGHT)).slice(0, 1 + by.below(3));
  const record = records.find(each => each.id === meant);
  for (const name of changes) if (records.length) OVERNIGHT[name](by, record);
  draw(true);
  window.shown = {...state(), changes};
}

window.keep = plan => (sessionStorage.plan = JSON.stringify(plan));
// A click has an effect, as in any real application.
addEventListener('click', () => hits.length && (document.querySelector('h1').textContent += ' ✓'));
if (sessionStorage.plan) show(JSON.parse(sessionStorage.plan));
