import {useEffect, useState} from 'react';

const ORDERS = [
  {number: 5412, items: 'Boston fern, terracotta pot, 5 l of potting soil, liquid feed and a brass mister'},
  {number: 5377, items: 'Two snake plants, two glazed pots with saucers, clay pebbles and pruning shears'},
];

export function Orders() {
  return (
    <>
      <h1>Your orders</h1>
      {ORDERS.map(order => (
        <article className="card order" key={order.number}>
          <div className="summary"><strong>Order {order.number}</strong><span className="muted">{order.items}</span></div>
          <div className="actions"><button>Buy again</button></div>
        </article>
      ))}
    </>
  );
}

export function Tracking() {
  const [parcel] = useState({parcelId: 88412, carrier: 'Standard'});
  const [place, setPlace] = useState();
  useEffect(() => {
    const socket = new WebSocket(`ws://${location.host}/live`);
    socket.onopen = () => socket.send(JSON.stringify({type: 'subscribe', channel: `parcels.${parcel.id}`}));
    socket.onmessage = ({data}) => setPlace(known => JSON.parse(data).place ?? known);
    return () => socket.close();
  }, [parcel]);
  return <><h1>Parcel {parcel.parcelId}</h1><p className="card">{place ?? 'Waiting for the carrier'}</p></>;
}

export function Gift() {
  const [code, setCode] = useState('');
  const paste = () => navigator.clipboard.readText().then(setCode).catch(() => {});
  return (
    <>
      <h1>Redeem a gift card</h1>
      <div className="row">
        <label className="field">Gift code <input value={code} onChange={event => setCode(event.target.value)} /></label>
        <button onClick={paste}>Paste code</button>
      </div>
    </>
  );
}

export function Account() {
  return (
    <>
      <h1>Your account</h1>
      <section className="card"><h2>Contact</h2><p>customer@example.com</p></section>
      <section className="card"><h2>Delivery address</h2><address className="postal">1 Garden Row, 10115 Berlin</address></section>
    </>
  );
}
