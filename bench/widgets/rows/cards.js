import {ROWS, fetchRows, has} from './data.js';

host.innerHTML = `<style>
  #shelf { display: grid; grid-template-columns: repeat(3, 1fr); gap: 16px }
  .card { border: 1px solid #ccc; padding: 12px } .badge { background: gold; padding: 2px 6px }
  .note { overflow: hidden; white-space: nowrap; text-overflow: ellipsis; width: 280px; color: gray }
</style><nav><a href=#>Home</a> <a href=#>Shop</a> <a href=#>More</a></nav><h1>Orders</h1><div id=shelf></div>
<div id=end></div><footer style="height: 300px"><a href=#>About</a> <a href=#>Terms</a></footer>`;

function card(row) {
  const article = document.createElement('article');
  article.className = 'card';
  const parts = [['h3', 'Code', ''], ['span', 'Status', 'badge'], ['div', 'Name', 'who'], ['p', 'Note', 'note'], ['strong', 'Amount', '']];
  for (const [tag, field, className] of parts) {
    if (row[field]) article.append(Object.assign(document.createElement(tag), {className, textContent: row[field]}));
  }
  article.insertAdjacentHTML('beforeend', '<p><button>Add to cart</button></p>');
  return article;
}

let isBusy = false;
async function more() {
  if (isBusy || shelf.children.length === ROWS.length) return;
  isBusy = true;
  end.innerHTML = has('button') ? '<button disabled>Loading…</button>' : 'Loading…';
  shelf.append(...(await fetchRows(shelf.children.length, has('large') ? 100 : 24)).map(card));
  isBusy = false;
  end.innerHTML = shelf.children.length === ROWS.length ? 'That is all.' : has('button') ? '<button>Load more</button>' : '&nbsp;';
}

await more();
if (has('button')) end.onclick = more;
else new IntersectionObserver(([entry]) => entry.isIntersecting && more()).observe(end);
