import { readFileSync } from 'node:fs';
import { down, up } from './migrate.mjs';

const load = (name) => JSON.parse(readFileSync(`${name}.json`, 'utf8'));
const [orders, consumers, inventory] = ['orders', 'consumers', 'inventory'].map(load);

const checks = {
  inventory: () =>
    consumers
      .filter(({ name, kind }) => inventory.kinds.includes(kind) && !inventory.consumers.includes(name))
      .map(({ name }) => `${name} is not in the inventory`),
  design: () =>
    consumers
      .filter(({ name }) => inventory.consumers.includes(name))
      .flatMap(({ name, reads }) =>
        reads.filter((field) => !(field in up(orders[0]))).map((field) => `${name} loses ${field}`),
      ),
  rehearsal: () =>
    orders
      .filter((order) => down(up(order)).amount !== order.amount)
      .map((order) => `order ${order.id}: ${order.amount} comes back as ${down(up(order)).amount}`),
};

const problems = checks[process.argv[2]]();
console.log(problems.join('\n') || 'ok');
process.exitCode = problems.length > 0 ? 1 : 0;
