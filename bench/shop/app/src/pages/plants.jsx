import {useState} from 'react';
import {graphql, useJson, useLoaded} from '../lib/api';
import {money} from '../lib/pricing';

function Tiles({plants}) {
  return (
    <ul className="tiles">
      {plants.map(plant => (
        <li className="card" key={plant.id}>
          <img src="/leaf.svg" alt="" width="64" height="64" />
          <a href="/product">{plant.name}</a>
          <span className="muted">{money(plant.cents)}</span>
        </li>
      ))}
    </ul>
  );
}

export function Home() {
  return <><h1>House plants</h1><Tiles plants={useJson('/api/products') ?? []} /></>;
}

export function Compare() {
  const plants = useJson('/api/products') ?? [];
  return (
    <>
      <h1>Compare plants</h1>
      <div className="scroller">
        <table className="specs">
          <thead><tr>{['Plant', 'Light', 'Water', 'Height', 'Price'].map(name => <th key={name}>{name}</th>)}</tr></thead>
          <tbody>
            {plants.map(plant => (
              <tr key={plant.id}>
                <td>{plant.name}</td><td>{plant.light}</td><td>{plant.water}</td><td>{plant.height}</td><td>{money(plant.cents)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <section className="card signup">
        <h2>Care tips by email</h2>
        <form className="row" onSubmit={event => event.preventDefault()}>
          <label className="field">Email <input className="signup-input" type="email" /></label>
          <button>Subscribe</button>
        </form>
      </section>
    </>
  );
}

export function Product() {
  const [count, setCount] = useState(0);
  return (
    <>
      <h1>Monstera</h1>
      <section className="card buy">
        <p>A fast climber with split leaves. It likes bright, indirect light.</p>
        <p className="price">{money(2650)}</p>
        <div className="row"><button onClick={() => setCount(count + 1)}>Add to cart</button></div>
        <div className={count ? 'snackbar shown' : 'snackbar'}>{count ? `${count} in your cart` : ''}</div>
      </section>
      <h2>You may also like</h2>
      <Tiles plants={useJson('/api/products')?.slice(3) ?? []} />
    </>
  );
}

const RATING = 'query Rating($id: ID!) { product(id: $id) { rating reviewCount } }';
const REVIEWS = 'query Reviews($id: ID!, $first: Int) { product(id: $id) { reviews(first: $first) { id body } } }';

export function Reviews() {
  const summary = useLoaded(() => graphql('Rating', RATING, {id: 103}))?.product;
  const reviews = useLoaded(() => graphql('Reviews', REVIEWS, {id: 103, first: 100}))?.product.reviews ?? [];
  return (
    <>
      <h1>Reviews of Monstera</h1>
      {summary && <p>{summary.rating} of 5, from {summary.reviewCount} reviews</p>}
      {reviews.length ? reviews.map(review => <p className="card" key={review.id}>{review.body}</p>) : <p className="muted">No reviews yet.</p>}
    </>
  );
}
