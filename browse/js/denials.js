// Runs in the page's own world. Pages often swallow a refused permission, and then the click
// seems to have done nothing, so each request and its outcome are passed to watch.js.
(() => {
  const {apply} = Reflect;
  const {CustomEvent, performance: bus} = window;
  const {then} = Promise.prototype;
  const dispatch = bus.dispatchEvent.bind(bus);
  const tell = (what, outcome) => dispatch(new CustomEvent('cavebrowse-permission', {detail: `${what} ${outcome}`}));

  function wrap(owner, name, handler) {
    if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], {apply: handler});
  }

  const promised = what => (native, self, args) => {
    const promise = apply(native, self, args);
    tell(what, 'asked');
    return apply(then, promise, [
      value => (tell(what, what === 'notifications' && value !== 'granted' ? 'denied' : 'granted'), value),
      error => {
        tell(what, 'denied');
        throw error;
      },
    ]);
  };

  for (const [owner, what, ...names] of [
    [window.Clipboard?.prototype, 'paste', 'read', 'readText'],
    [window.Clipboard?.prototype, 'copy', 'write', 'writeText'],
    [window.MediaDevices?.prototype, 'camera', 'getUserMedia'],
    [window.MediaDevices?.prototype, 'screen', 'getDisplayMedia'],
    [window.Notification, 'notifications', 'requestPermission'],
    [window.Navigator.prototype, 'share', 'share'],
    [window.Navigator.prototype, 'device', 'requestMIDIAccess'],
    ...['USB', 'HID', 'Bluetooth'].map(kind => [window[kind]?.prototype, 'device', 'requestDevice']),
    [window.Serial?.prototype, 'device', 'requestPort'],
    [window, 'save', 'showSaveFilePicker'],
    [window, 'open', 'showOpenFilePicker', 'showDirectoryPicker'],
  ]) {
    for (const name of names) wrap(owner, name, promised(what));
  }

  // For clipboard.js, which keeps each session's copies apart.
  const copied = detail => dispatch(new CustomEvent('cavebrowse-copied', {detail}));
  const textIn = async ([item]) => (await item.getType('text/plain')).text();
  for (const [name, read] of [['writeText', String], ['write', textIn]]) {
    wrap(window.Clipboard?.prototype, name, async (native, self, args) => {
      await apply(native, self, args);
      copied(await Promise.resolve(read(args[0])).catch(() => ''));
    });
  }

  for (const name of ['getCurrentPosition', 'watchPosition']) {
    wrap(window.Geolocation?.prototype, name, (native, self, [found, failed, ...rest]) => {
      if (typeof found !== 'function') return apply(native, self, [found, failed, ...rest]);
      tell('location', 'asked');
      const after = (outcome, callback) => result => (tell('location', outcome), callback?.(result));
      return apply(native, self, [after('granted', found), after('denied', failed), ...rest]);
    });
  }

  wrap(Document.prototype, 'execCommand', (native, self, args) => {
    const done = apply(native, self, args);
    if (!done && args[0] === 'paste') tell('paste', 'denied');
    return done;
  });
})();
