import { existsSync } from 'node:fs';

/** Node's modules that take long to load, and that most calls never use. */
const SELDOM_USED = /^(node:)?(child_process|zlib|v8|url|timers\/promises)$/;

/** A `require` that loads those modules only when they are first looked into, and SQLite's binary directly. */
export function quickRequire(require: NodeJS.Require): (id: string) => unknown {
  const standIn = (id: string) =>
    new Proxy(
      {},
      {
        get: (_, name) => require(id)[name],
        ownKeys: () => Object.keys(require(id)),
        getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
      },
    );

  function binary(id: string): unknown {
    const file = require.resolve
      .paths(id)
      ?.map((folder) => `${folder}/${id}/index.node`)
      .find(existsSync);
    if (!file) return require(id);
    const module = { exports: {} };
    process.dlopen(module, file);
    return module.exports;
  }

  return (id) => (id.startsWith('@libsql/') ? binary(id) : SELDOM_USED.test(id) ? standIn(id) : require(id));
}
