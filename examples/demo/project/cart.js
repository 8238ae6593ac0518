import { toCents } from './money.js';

/** The total of a cart's lines, in cents. */
export function total(lines) {
  return lines.reduce((sum, { price, quantity }) => sum + toCents(price) * quantity, 0);
}
