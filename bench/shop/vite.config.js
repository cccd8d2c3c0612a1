import react from '@vitejs/plugin-react';
import {backend} from './backend.js';

export default {
  root: 'app',
  plugins: [react(), backend()],
  server: {host: '127.0.0.1', strictPort: true, cors: false},
};
