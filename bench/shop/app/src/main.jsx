import {createRoot} from 'react-dom/client';
import {useJson} from './lib/api';
import {Account, Gift, Orders, Tracking} from './pages/customer';
import {Cart, Checkout, Shipping} from './pages/buying';
import {Compare, Home, Product, Reviews} from './pages/plants';
import './styles/theme.css';
import './styles/layout.css';
import './styles/components.css';

const PAGES = {Compare, Product, Reviews, Cart, Shipping, Checkout, Orders, Tracking, Gift, Account};

function Shop() {
  const session = useJson('/api/session');
  const Page = Object.entries(PAGES).find(([name]) => location.pathname === `/${name.toLowerCase()}`)?.[1] ?? Home;
  return (
    <div className="shell">
      <header className="top">
        <a className="brand" href="/"><img src="/leaf.svg" alt="" /> Plant shop</a>
        <nav>{Object.keys(PAGES).map(name => <a key={name} href={`/${name.toLowerCase()}`}>{name}</a>)}</nav>
        <span className="muted">{session?.user}</span>
      </header>
      <main><Page /></main>
      <footer className="muted">Free returns within 30 days.</footer>
    </div>
  );
}

createRoot(document.getElementById('root')).render(<Shop />);
