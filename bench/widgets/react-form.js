import {useState} from 'react';
import {createRoot} from 'react-dom/client';
import {hold, shown} from './form.js';

// Each widget is its first value, and a function from the value and its setter to an element.
export function mount(widgets) {
  const [first, draw] = widgets[shown];
  function Form() {
    const [value, set] = useState(first);
    hold(value?.format?.('YYYY-MM-DD') ?? value);
    return <div style={{width: 360, margin: 40}}>{draw(value, set)}</div>;
  }
  createRoot(host).render(<Form />);
}
