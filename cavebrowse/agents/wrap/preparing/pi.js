// Points Pi's providers at the proxy. One that is not where the proxy leads, because another
// extension has moved it, is left alone: its key must not go elsewhere.
export default function (pi) {
  const { providers = {}, upstreams = {} } = JSON.parse(process.env.CAVEBROWSE_PI_ADDRESSES);
  pi.on("session_start", async (_event, context) => {
    for (const [name, { baseUrl }] of Object.entries(providers)) {
      const isKnown = (model) => model.baseUrl?.replace(/\/+$/, "") === upstreams[name];
      const models = context.modelRegistry.getAll().filter((model) => model.provider === name);
      if (upstreams[name] && !models.every(isKnown)) continue;
      pi.registerProvider(name, { baseUrl });
      // A model that was named on the command line, but is in no list, keeps its first address.
      const { model } = context;
      if (model?.provider === name && !models.some(({ id }) => id === model.id)) {
        await pi.setModel({ ...model, baseUrl });
      }
    }
  });
}
