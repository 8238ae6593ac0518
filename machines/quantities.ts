/** A share of 1, in whole percent. */
export const percent = (share: number) => `${Math.round(share * 100)}%`;

/** A count with its noun, as in `1 task` and `2 tasks`. */
export const plural = (count: number, one: string, many = `${one}s`) =>
  `${count} ${count === 1 ? one : many}`;
