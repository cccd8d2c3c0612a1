"""A table of 100 prices that changes between any two looks, in the ways that real ones do."""

WAYS = {
    "Five prices change": "for (let n = 0; n < 5; n++) write(move(any()))",
    "Every price changes": "rows.forEach((_, n) => write(move(n)))",
    "A row comes, and the oldest goes": (
        "body.insertAdjacentHTML('afterbegin', row(made(100 + ticks))); body.lastChild.remove()"
    ),
    "Five change, and all is drawn anew": "for (let n = 0; n < 5; n++) move(any()); draw()",
    "All change, and all is drawn anew": "rows.forEach((_, n) => move(n)); draw()",
}
_PAGE = """<!doctype html><title>Prices</title><h1>Prices</h1><p id=clock></p>
<table><thead><tr><th>Order<th>Customer<th>Status<th>Price<th>Action<tbody id=body></table>
<script>
let seed = 7, ticks = 0;
const random = n => (seed = seed * 48271 % 2147483647) % n;
const any = () => random(rows.length);
const word = () => Array.from({length: 4 + random(5)}, () => 'etaoinshrdlu'[random(12)]).join('');
const price = () => (random(100000) / 100).toFixed(2);
const made = n => ({id: 'ORD-' + (1000 + n), who: word() + ' ' + word(), price: price()});
const rows = Array.from({length: ROWS}, (_, n) => made(n));
const row = r => `<tr><td>${r.id}<td>${r.who}<td>open<td>${r.price}` +
  `<td><button aria-label="Review ${r.id}">Review</button></tr>`;
const draw = () => { body.innerHTML = rows.map(row).join('') };
const move = n => (rows[n].price = price(), n);
const write = n => { body.rows[n].cells[3].textContent = rows[n].price };
function tick() { clock.textContent = 'Update ' + ++ticks; CHANGE }
draw();
</script>"""


def page(change: str, rows: int = 100) -> str:
    """Calling `tick()` in it makes the change."""
    return _PAGE.replace("CHANGE", change).replace("ROWS", str(rows))
