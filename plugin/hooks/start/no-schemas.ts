// Stands in for zod in the hook's bundle. Building every schema would take a fifth of a hook's time, and it uses
// none: tools are served by the MCP server, and settings are checked in a bundle of their own when a session starts.

/** Takes any definition of a schema, and throws when asked to use one. */
export const z: unknown = new Proxy(() => {}, {
  apply: () => z,
  get(_, name) {
    if (name === 'parse' || name === 'safeParse' || name === 'toJSONSchema')
      throw new Error("The hook's bundle has no schemas.");
    return z;
  },
});

export const parseSettings = (checked: unknown) => checked;
