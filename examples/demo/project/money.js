/** A price such as "19.99", in cents. */
export function toCents(price) {
  return Math.floor(Number(price) * 100);
}
