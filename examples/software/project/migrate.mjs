export const up = ({ id, amount }) => ({ id, cents: Math.floor(Number(amount) * 100) });
export const down = ({ id, cents }) => ({ id, amount: (cents / 100).toFixed(2) });
