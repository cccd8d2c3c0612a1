import {FEW, hold, shown} from './form.js';

// Every row is built anew, as by a dashboard that polls.
const clicks = hold([]);
const row = name => `<tr><td>${name}<td><button value="${name}">Stop</button>`;
const draw = () => (host.innerHTML = `<table><tr><th>Job<th>Action${FEW.map(row).join('')}</table>`);
host.onclick = ({target}) => target.value && clicks.push(target.value);
draw();
setInterval(draw, Number(shown));
