import {
  bash,
  claim,
  edit,
  experiment,
  hypotheses,
  read,
  type Step,
  verify,
} from '../../test/harness/model.ts';

export const TASK = 'The cart total is wrong. Fix it.';

export const SETTINGS = { mode: 'strict', gateRegistry: [{ id: 'test', command: 'node check.js' }] };

const evaluate = (file: string, expression: string) =>
  `node -e "import('./${file}').then((m) => console.log(m.${expression}))"`;

const guess = edit('cart.js', 'toCents(price) * quantity', 'Math.round(toCents(price) * quantity)');

const losesACent = {
  text: 'toCents floors 19.99 * 100 and loses a cent',
  predictedObservable: 'toCents("19.99") gives 1998',
  experimentCommand: evaluate('money.js', "toCents('19.99')"),
  expect: { outputIncludes: '1998' },
};

const dropsQuantity = {
  text: 'total ignores the quantity of a line',
  predictedObservable: 'three items at 1.00 do not come to 300',
  experimentCommand: evaluate('cart.js', "total([{ price: '1.00', quantity: 3 }])"),
  expect: { outputExcludes: '300' },
};

/** What the scripted model does, one answer a step. */
export const SCRIPT: Step[] = [
  [read('cart.js'), read('money.js')],
  bash('node check.js'),
  guess,
  claim('each line of the cart needs rounding'),
  guess,
  verify(),
  hypotheses(losesACent, dropsQuantity),
  experiment(dropsQuantity.experimentCommand),
  experiment(losesACent.experimentCommand),
  claim(losesACent.text),
  [
    edit('cart.js', 'Math.round(toCents(price) * quantity)', 'toCents(price) * quantity'),
    edit('money.js', 'Math.floor', 'Math.round'),
  ],
  verify(),
  'Fixed: toCents floored 1998.9999… to 1998. It now rounds, and the check passes.',
];
