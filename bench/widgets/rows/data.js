// The address says how many records and fields a list has: ?variant&rows=95&columns=6.
const asked = new URLSearchParams(location.search);
export const has = variant => asked.has(variant);
export const ROWS = await (await fetch(`records-${asked.get('rows')}.json`)).json();
export const FIELDS = Object.keys(ROWS[0]).slice(0, Number(asked.get('columns')));
document.getElementById('save').remove();

// As a server would give them: late, and a part at a time.
export async function fetchRows(from, count) {
  await fetch(`ping.json?${from}`);
  await new Promise(done => setTimeout(done, 120));
  return ROWS.slice(from, from + count);
}
