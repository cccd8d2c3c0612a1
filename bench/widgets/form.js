// A page shows the one widget that its query names. Save hands its value to the application.
export const CITIES = Array.from({length: 300}, (_, at) => `City ${at + 1}`);
export const FEW = CITIES.slice(0, 12);
export const REGIONS = {North: ['Newport', 'Oakfield'], South: ['Newport', 'Sandby']};
export const shown = location.search.slice(1);
export const choices = names => names.map(name => ({value: name, label: name}));

let value = null;
export const hold = next => (value = next ?? null);
save.onclick = () => (window.received = [value]);
