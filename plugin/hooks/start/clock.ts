/** Stands in for the global `performance` in the hook's bundle, whose first use loads a dozen modules. */
export const performance = { now: () => process.uptime() * 1000 };
