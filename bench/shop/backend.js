// The shop's server. Under the name localhost it is also the carrier, an origin of its own.
import {text} from 'node:stream/consumers';
import {WebSocketServer} from 'ws';

const NAMES = ['Boston fern', 'Snake plant', 'Monstera', 'Fiddle-leaf fig', 'Peace lily', 'Rubber plant'];
const PRODUCTS = NAMES.map((name, at) => ({
  id: 101 + at, name, cents: 1450 + at * 600, light: ['Shade', 'Any', 'Bright'][at % 3],
  water: ['Twice a week', 'Monthly', 'Weekly'][at % 3], height: `${30 + at * 15} cm`,
}));
const ORDER_FIELDS = ['name', 'street', 'postal_code', 'items'];

const ROUTES = {
  'GET /api/products': () => [200, PRODUCTS],
  'GET /api/session': () => [200, {user: 'Demo customer', cart: 2, currency: 'EUR'}],
  'GET /api/coupons/SPRING10': () => [200, {code: 'SPRING10', discount: {percent: 10}}],
  'POST /api/orders': order => {
    const missing = ORDER_FIELDS.filter(field => !order[field]);
    return missing.length ? [422, {detail: missing.map(field => ({field, message: 'Field required'}))}] : [201, {number: 5531}];
  },
  'POST /graphql': ({operationName, variables}) => {
    if (operationName === 'Rating') return [200, {data: {product: {rating: 4.6, reviewCount: 38}}}];
    if (variables.first <= 50) return [200, {data: {product: {reviews: [{id: 1, body: 'Thriving.'}]}}}];
    const error = {message: 'Argument "first" must not exceed 50', path: ['product', 'reviews']};
    return [200, {data: {product: {reviews: null}}, errors: [error]}];
  },
  'OPTIONS /carrier/rates': () => [204],
  'POST /carrier/rates': () => [200, [{service: 'Standard', cents: 490}]],
};

async function answer(request, response, next) {
  const route = ROUTES[`${request.method} ${request.url}`];
  if (!route) return request.url.startsWith('/api/') ? response.writeHead(404).end('{}') : next();
  const [status, body] = route(JSON.parse((await text(request)) || '{}'));
  const cors = {'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': 'Content-Type'};
  response.writeHead(status, {'Content-Type': 'application/json', ...(request.url.startsWith('/carrier') && cors)});
  response.end(body && JSON.stringify(body));
}

function track(socket) {
  socket.send(JSON.stringify({type: 'welcome'}));
  socket.on('message', data => {
    const {channel} = JSON.parse(data);
    const isKnown = /^parcels\.\d+$/.test(channel);
    socket.send(JSON.stringify(isKnown ? {type: 'position', place: 'Depot'} : {type: 'error', reason: `no such channel: ${channel}`}));
  });
}

export const backend = () => ({
  name: 'backend',
  configureServer(server) {
    const sockets = new WebSocketServer({noServer: true});
    server.middlewares.use((...args) => answer(...args).catch(() => args[1].writeHead(400).end()));
    server.httpServer.on('upgrade', (request, ...rest) => request.url === '/live' && sockets.handleUpgrade(request, ...rest, track));
  },
});
