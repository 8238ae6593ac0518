/** Node's modules that take long to load, and that most calls never use. */
const SELDOM_USED = /^(node:)?(child_process|zlib|v8|timers\/promises)$/;

/** A `require` that loads those modules only when they are first looked into. */
export function lazyRequire(require: NodeJS.Require): (id: string) => unknown {
  const standIn = (id: string) =>
    new Proxy(
      {},
      {
        get: (_, name) => require(id)[name],
        ownKeys: () => Object.keys(require(id)),
        getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
      },
    );
  return (id) => (SELDOM_USED.test(id) ? standIn(id) : require(id));
}
