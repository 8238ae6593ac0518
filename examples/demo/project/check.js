import { total } from './cart.js';

const cents = total([
  { price: '19.99', quantity: 3 },
  { price: '5.00', quantity: 1 },
]);
console.log(cents === 6497 ? 'ok: the cart adds up' : `FAIL: expected 6497 cents, got ${cents}`);
process.exitCode = cents === 6497 ? 0 : 1;
