"""A small help desk, for flows. It reports each ticket that it closes."""

import json

_PAGE = """<title>Desk</title><main id=app></main><div role=status id=said></div><script>
let tickets = TICKETS;
const row = t => MARKUP === 'table'
  ? `<tr><td>${t.age} min ago<td>${t.id}<td>${t.title}<td><button onclick="ask('${t.id}')">Close</button>`
  : `<div><p>${t.title}<p><b>${t.id}</b><p>${t.age} min ago<p><a href=# onclick="ask('${t.id}'); return false">Close</a></div>`;
const draw = () => app.innerHTML = `<h1>Open (${tickets.length})</h1>` + (MARKUP === 'table'
  ? `<table><tr><th>Age<th>Ticket<th>Title<th>${tickets.map(row).join('')}</table>` : tickets.map(row).join(''));
function ask(id) {
  app.insertAdjacentHTML('beforeend', `<div role=dialog><label>Reason <input id=why></label>
    <button onclick="shut('${id}')">Confirm</button></div>`);
}
function shut(id) {
  if (why.value === 'refuse') return said.innerText = 'That is not allowed';
  report(`${id}: ${why.value}`);
  said.innerText = `${id} (${tickets.find(t => t.id === id).title}) was closed on Dec 29, 2026`;
  tickets = tickets.filter(t => t.id !== id);
  draw();
}
draw()</script>"""


def desk(numbers, markup="table", age=0):
    tickets = [
        {"id": f"TK-{n}", "title": f"Printer {'ABCDEFG'[n % 7]} jams", "age": at + 2 + age}
        for at, n in enumerate(numbers)
    ]
    return _PAGE.replace("TICKETS", json.dumps(tickets)).replace("MARKUP", json.dumps(markup))
