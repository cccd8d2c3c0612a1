// Runs in the page's own world, where alone its timers can be seen. It notes which of them an
// action set, so that settling waits for a debounce and not for a clock.
(() => {
  const LOAD_MS = 500; // of the timers set while a page loads, longer ones are not waited for
  const SOON_MS = 5000; // as long as a description is waited for
  const FRAME_CHAIN = 3; // a longer chain of animation frames is an animation
  const {apply} = Reflect;
  const sourceOf = Function.prototype.toString;
  const {CustomEvent, UIEvent, performance: bus} = window;
  const now = bus.now.bind(bus);
  const dispatch = bus.dispatchEvent.bind(bus);

  let phase = document.readyState === 'complete' ? 'idle' : 'load';
  let epoch = 0;
  let shadowRoots = 0;
  let running = null;
  // A script that was here before us may have taken the original attachInternals.
  let opaque = [...document.querySelectorAll('*')].some(element => element.localName.includes('-'));
  const awaited = new Map();
  const oneOff = new Set(); // the timeouts that will soon fire and are not part of a routine
  const fired = new Map(); // within this action; three times makes a timer a repeating one
  const unprompted = new Map(); // how often a timer of this delay and source came of itself

  const inUserEvent = () => window.event instanceof UIEvent && window.event.isTrusted;

  function isRoutine(kind, signature, delay) {
    if (kind === 'frame') return phase === 'idle' || (running?.depth ?? 0) >= FRAME_CHAIN;
    const seen = unprompted.get(signature) ?? 0;
    if (phase !== 'action') {
      if (unprompted.size > 500) unprompted.clear();
      unprompted.set(signature, seen + 1);
    }
    if (phase === 'load') return kind === 'interval' || delay > LOAD_MS || (seen > 1 && delay > 20);
    return phase === 'idle' || (seen > 1 && delay > 20 && !inUserEvent());
  }

  function schedule(kind, native, self, [callback, ...rest]) {
    if (typeof callback !== 'function') return apply(native, self, [callback, ...rest]);
    const delay = kind === 'frame' ? 0 : Number(rest[0]) || 0;
    const signature = kind === 'frame' ? '' : delay + apply(sourceOf, callback, []).slice(0, 100);
    const routine = isRoutine(kind, signature, delay) || (running !== null && !isOurs(running));
    const depth = kind === 'frame' && running?.kind === 'frame' ? running.depth + 1 : 0;
    const timer = {kind, signature, delay, depth, due: now() + delay, epoch: routine ? -1 : epoch};
    // Requests carry their stack, so this name tells the service that one is only polling.
    function cavebrowseBackground(self, args) {
      return apply(callback, self, args);
    }
    const id = apply(native, self, [function (...args) {
      if (kind === 'interval') timer.due = now() + delay;
      else forget(keyOf(kind, id));
      if (isOurs(timer) && signature) {
        fired.set(signature, (fired.get(signature) ?? 0) + (kind === 'interval' ? 3 : 1));
      }
      running = timer;
      try {
        return isOurs(timer) ? apply(callback, this, args) : cavebrowseBackground(this, args);
      } finally {
        running = null;
      }
    }, ...rest]);
    if (kind === 'timeout' && delay <= SOON_MS && !(unprompted.get(signature) > 2)) oneOff.add(+id);
    if (!routine) awaited.set(keyOf(kind, id), timer);
    return id;
  }

  const isOurs = timer => timer.epoch === epoch;
  const forget = key => [awaited, oneOff].forEach(timers => timers.delete(key));
  const keyOf = (kind, id) => (kind === 'frame' ? -id : +id);

  function wrap(owner, name, handler) {
    owner[name] = new Proxy(owner[name], {apply: handler});
  }

  for (const [kind, set, clear] of [
    ['timeout', 'setTimeout', 'clearTimeout'],
    ['interval', 'setInterval', 'clearInterval'],
    ['frame', 'requestAnimationFrame', 'cancelAnimationFrame'],
  ]) {
    wrap(window, set, (native, self, args) => schedule(kind, native, self, args));
    wrap(window, clear, (native, self, args) => {
      forget(keyOf(kind, args[0]));
      return apply(native, self, args);
    });
  }
  wrap(HTMLElement.prototype, 'attachInternals', (native, self, args) => {
    opaque = true;
    return apply(native, self, args);
  });
  wrap(Element.prototype, 'attachShadow', (native, self, args) => {
    const root = apply(native, self, args);
    opaque ||= root.mode === 'closed';
    shadowRoots++;
    return root;
  });

  // Events are the one channel between this world and ours.
  bus.addEventListener('cavebrowse-ask', ({detail}) => {
    const count = detail === 'soon' ? oneOff.size : detail === 'roots' ? shadowRoots : -1;
    if (count >= 0) return void dispatch(new CustomEvent('cavebrowse-answer', {detail: `${count}`}));
    if (detail !== 'report') {
      phase = detail;
      if (phase === 'action') epoch++;
      awaited.clear();
      fired.clear();
    }
    let answer = opaque ? '1' : '0'; // built by hand, as the page may have replaced Array's methods
    awaited.forEach(({delay, due, signature}) => {
      answer += `;${delay},${due > now() ? due - now() : 0},${+(fired.get(signature) >= 3)}`;
    });
    dispatch(new CustomEvent('cavebrowse-answer', {detail: answer}));
  });
})();
