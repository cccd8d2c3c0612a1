// Draws the live view. Whatever comes from a page or an agent is only ever set as text.
import {passOnInput} from './hands.js';

const MARKS = {done: '✓', failed: '✕', running: '●', waiting: '○', skipped: '–'};
const STATUS = {you: 'You have control. What you type is not recorded.', other: 'Another viewer has control.', agent: 'The agent has control.'};
const RETRY_MS = 1000;
const MOST_RETRIES = 5;

const element = id => document.getElementById(id);
const key = sessionStorage.viewer = document.documentElement.dataset.key || sessionStorage.viewer || '';
const headers = {Authorization: `Bearer ${key}`};
delete document.documentElement.dataset.key;
history.replaceState(null, '', location.pathname);

let state = {sessions: []};
let following = new AbortController();
let orders = Promise.resolve();
const drawn = new Map(); // each call's item, and what it was drawn from

function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children);
  return made;
}

// In order, so that Done never overtakes the last key. `content` is asked for when its turn comes.
function order(what, content = () => ({})) {
  const {session} = state;
  orders = orders.then(async () => {
    const body = JSON.stringify({session, do: what, ...content()});
    const reply = await fetch('order', {method: 'POST', headers, body});
    if (!reply.ok) element('status').textContent = (await reply.json()).error.message;
  }).catch(() => void (element('status').textContent = 'That did not reach cavebrowse.'));
}

function drawCall({steps, tokens, result, failed}) {
  const lines = steps.map(({text, state}) => {
    const mark = Object.assign(make('span', 'mark', MARKS[state]), {role: 'img', ariaLabel: state});
    return make('span', `step ${state}`, mark, text);
  });
  if (failed) lines.push(make('span', 'why', result.split('\n')[0].slice(0, 240)));
  const cost = make('span', 'tokens', tokens === undefined ? '' : `${tokens.toLocaleString('en')} tokens`);
  return make('li', '', make('details', '', make('summary', '', ...lines, cost), make('pre', '', result ?? 'Under way…')));
}

function drawCalls(calls) {
  const list = element('calls');
  const isAtEnd = list.scrollTop + list.clientHeight > list.scrollHeight - 40;
  for (const [number, {item}] of drawn) {
    if (!calls.some(call => call.number === number)) item.remove(), drawn.delete(number);
  }
  for (const call of calls) {
    const [was, from] = [drawn.get(call.number), JSON.stringify(call)];
    if (was?.from === from) continue;
    const item = drawCall(call);
    if (was) was.item.replaceWith(item);
    else list.append(item);
    drawn.set(call.number, {item, from});
  }
  const total = calls.reduce((sum, call) => sum + (call.tokens ?? 0), 0);
  element('total').textContent = calls.length ? `${total.toLocaleString('en')} tokens` : '';
  if (isAtEnd) list.scrollTop = list.scrollHeight;
}

function drawSessions() {
  element('sessions').replaceChildren(...state.sessions.map(({name, asks}) => {
    const button = make('button', asks ? 'asks' : '', asks ? `${name} · needs you` : name);
    if (name === state.session) button.ariaCurrent = 'true';
    button.onclick = () => follow(name);
    return button;
  }));
}

function draw(now, emptiness = 'No session is running. One shows up here as soon as it starts.') {
  const before = state;
  state = now;
  const isYours = state.control === 'you';
  const isAsked = typeof state.question === 'string';
  const changed = (...names) => names.some(name => JSON.stringify(before[name]) !== JSON.stringify(state[name]));
  if (changed('sessions', 'session')) drawSessions();
  drawCalls(state.calls ?? []);
  document.title = isAsked ? 'cavebrowse needs you' : 'cavebrowse';
  document.body.classList.toggle('yours', isYours);
  element('status').textContent = STATUS[state.control] ?? '';
  element('address').textContent = element('address').title = state.address ?? '';
  element('empty').textContent = state.session ? 'No page to show yet.' : emptiness;
  element('question').hidden = !isAsked;
  if (changed('question')) {
    element('question').replaceChildren(make('strong', '', 'The agent asks: '), make('bdi', '', state.question || 'Press Done when you have finished.'));
  }
  element('take').hidden = isYours || !state.session;
  element('done').hidden = !(isYours || (isAsked && state.control === 'agent'));
  element('done').classList.toggle('main', isYours);
  for (const id of ['back', 'reload', 'keys', 'reply', 'accept', 'dismiss']) element(id).disabled = !isYours;
  element('dialog').hidden = !state.dialog;
  if (state.dialog && changed('dialog')) {
    element('asked').textContent = state.dialog.text;
    Object.assign(element('reply'), {hidden: state.dialog.kind !== 'prompt', value: state.dialog.reply});
  }
  if (isYours && changed('control')) element('keys').focus();
  if (!state.session) drawPicture(null);
}

function drawPicture(jpeg) {
  element('picture').hidden = !jpeg;
  if (jpeg) element('picture').src = `data:image/jpeg;base64,${jpeg}`;
}

async function read(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part; !(part = await reader.read()).done;) {
    const lines = (rest + part.value).split('\n');
    rest = lines.pop();
    for (const message of lines.map(line => JSON.parse(line))) {
      if (message.state) draw(message.state);
      else drawPicture(message.picture);
    }
  }
}

async function follow(session = '') {
  following.abort();
  const {signal} = following = new AbortController();
  let why = 'cavebrowse has stopped.';
  drawPicture(null);
  for (let failures = 0; failures < MOST_RETRIES; failures++) {
    try {
      const reply = await fetch(`feed?${new URLSearchParams({session})}`, {headers, signal});
      if (reply.status === 401) {
        why = 'This address was used before, or is no longer valid.';
        break;
      }
      if (reply.ok) failures = 0, await read(reply);
    } catch {
      if (signal.aborted) return;
    }
    element('status').textContent = 'Reconnecting…';
    await new Promise(resolve => setTimeout(resolve, RETRY_MS));
    if (signal.aborted) return;
  }
  draw({sessions: []}, `${why} For a new one, run “cavebrowse watch” or ask the agent.`);
}

const send = passOnInput(element('picture'), element('keys'), () => state.control === 'you',
  take => order('input', () => ({gestures: take()})));
element('take').onclick = () => order('take over');
element('done').onclick = () => order('done');
for (const to of ['back', 'reload']) element(to).onclick = () => send({type: 'travel', to});
element('accept').onclick = () => send({type: 'answer', accept: true, text: element('reply').value});
element('dismiss').onclick = () => send({type: 'answer', accept: false});
follow();
