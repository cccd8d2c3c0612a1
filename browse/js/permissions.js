// Words what denials.js heard. A page can forge its events, so only these sentences come of them.
const ANSWER_MS = 500; // the browser refuses sooner than this, unless it asks a person
const PERMISSIONS = new Map([
  ['paste', 'to read the clipboard; press ControlOrMeta+v in the field, or fill it'],
  ['copy', 'to write to the clipboard'],
  ['location', 'to know the location'],
  ['camera', 'to use the camera or microphone'],
  ['screen', 'to record the screen'],
  ['notifications', 'to show notifications'],
  ['share', 'to share through the system'],
  ['device', 'to use a device'],
  ['save', "to save a file through the system's dialog, so nothing was downloaded"],
  ['open', "to pick files through the system's dialog, which upload cannot answer"],
]);
const GRANTS = new Map([['paste', 'clipboard'], ['copy', 'clipboard'], ['location', 'location'], ['notifications', 'notifications']]);
const unanswered = new Map();

function hearPermission({detail}) {
  const [what, outcome] = String(detail).split(' ');
  if (!PERMISSIONS.has(what)) return;
  unanswered.delete(what);
  if (phase !== 'action' && what !== 'location') return; // which pages ask for as they load
  if (outcome === 'asked' && phase === 'action') unanswered.set(what, performance.now());
  const remedy = GRANTS.has(what) ? `; the action \`grant ${GRANTS.get(what)}\` allows it` : '';
  if (outcome === 'denied') say('note', `the page was denied permission ${PERMISSIONS.get(what)}${remedy}`);
}

const awaitsPermission = () => [...unanswered.values()].some(since => performance.now() - since < ANSWER_MS);

function noteUnanswered() {
  for (const what of unanswered.keys()) say('note', `the page waits for a person's permission ${PERMISSIONS.get(what)}`);
  unanswered.clear();
}

performance.addEventListener('cavebrowse-permission', hearPermission);
