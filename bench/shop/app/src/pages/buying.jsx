import {useState} from 'react';
import {carrier, post} from '../lib/api';
import {money, total} from '../lib/pricing';

const LINES = [{name: 'Monstera', cents: 2650, quantity: 1}, {name: 'Snake plant', cents: 2050, quantity: 2}];

const submitting = handle => event => {
  event.preventDefault();
  handle(Object.fromEntries(new FormData(event.target)));
};

export function Cart() {
  const [coupon, setCoupon] = useState();
  const apply = async ({code}) => {
    const response = await fetch(`/api/coupons/${encodeURIComponent(code)}`);
    setCoupon(response.ok ? await response.json() : undefined);
  };
  return (
    <>
      <h1>Your cart</h1>
      <ul className="card">{LINES.map(line => <li key={line.name}>{line.quantity} × {line.name}</li>)}</ul>
      <form className="row" onSubmit={submitting(apply)}>
        <label className="field">Coupon <input name="code" /></label>
        <button>Apply</button>
      </form>
      <p className="price">Total {money(total(LINES, coupon))}</p>
    </>
  );
}

export function Shipping() {
  const [said, say] = useState('');
  const ask = form => carrier('rates', form).then(
    rates => say(rates.map(rate => `${rate.service} ${money(rate.cents)}`).join(', ')),
    () => say('Rates are not available right now.'),
  );
  return (
    <>
      <h1>Shipping costs</h1>
      <form className="row" onSubmit={submitting(ask)}>
        <label className="field">Postcode <input name="postcode" defaultValue="10115" /></label>
        <button>Get rates</button>
      </form>
      <p role="status">{said}</p>
    </>
  );
}

export function Checkout() {
  const [said, say] = useState('');
  const order = form => post('/api/orders', {...form, items: LINES.map(line => line.name)}).then(
    ({number}) => say(`Order ${number} is placed.`),
    () => say('Something went wrong.'),
  );
  return (
    <>
      <h1>Checkout</h1>
      <form className="card" onSubmit={submitting(order)}>
        <label className="field">Name <input name="name" defaultValue="Demo customer" /></label>
        <label className="field">Street <input name="street" defaultValue="1 Garden Row" /></label>
        <label className="field">Postcode <input name="postalCode" defaultValue="10115" /></label>
        <div className="row"><button>Place order</button></div>
      </form>
      <p role="status">{said}</p>
    </>
  );
}
