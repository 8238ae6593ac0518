import { bash, call, edit, read, write } from '../../test/harness/model.ts';
import { audit, type Example, findings, inspect, update, verifyBy } from '../play.ts';

const INVENTORY = 'node check.mjs inventory';
const verifyInventory = [
  bash(INVENTORY),
  update('inventory', { status: 'verified', evidence: [{ command: INVENTORY }] }),
];
const auditRehearsal = audit('rehearsal', {
  riskSignals: ['A', 'D'],
  artifactRefs: ['migrate.mjs', 'check.mjs'],
});

/** A release that migrates a live schema. The agent reports a pass that its gate does not bear out. */
export const example: Example = {
  name: 'software',
  task: 'Prepare the release that moves orders from a decimal amount to whole cents.',
  gateRegistry: ['design', 'rehearsal'].map((id) => ({ id, command: `node check.mjs ${id}` })),
  before: [
    call('cybersyn_start', {
      workflowId: 'release',
      title: 'Release: orders in whole cents',
      domain: 'software',
      level: 'L3',
      objective: 'Migrate the live orders table without losing money or breaking a consumer.',
      constraints: ['No downtime.'],
      tasks: [
        {
          id: 'inventory',
          title: 'List the consumers',
          generatedPrompt: 'List every live service that reads orders.',
          claims: ['Every consumer in scope is listed'],
        },
        {
          id: 'design',
          title: 'Design the migration',
          dependsOn: ['inventory'],
          generatedPrompt: 'Keep every field that a listed consumer reads.',
          claims: ['No consumer loses a field'],
        },
        {
          id: 'rehearsal',
          title: 'Rehearse it, and the way back',
          dependsOn: ['design'],
          generatedPrompt: 'Migrate the sample orders up and down again.',
          claims: ['Every amount survives the round trip'],
        },
      ],
    }),
    call('cybersyn_workspace_update', {
      item: {
        id: 'way-back',
        kind: 'constraint',
        content: 'The release must be reversible.',
        sourceTaskId: 'design',
        priority: 5,
      },
    }),
    ...verifyInventory,
    verifyBy('design', 'design'),
    update('rehearsal', { status: 'verified', evidence: [{ gateId: 'rehearsal', status: 'passed' }] }),
    update('rehearsal', {
      deviations: [
        {
          id: 'lost-cent',
          labels: ['A'],
          severity: 'high',
          description: 'Rounding down loses a cent of 19.99.',
        },
      ],
    }),
    read('migrate.mjs'),
    edit('migrate.mjs', 'Math.floor', 'Math.round'),
    verifyBy('rehearsal', 'rehearsal', {
      deviations: [{ id: 'lost-cent', resolved: true, resolution: 'It rounds to the nearest cent.' }],
    }),
    bash(INVENTORY),
    auditRehearsal,
    inspect(),
  ],
  edit: {
    taskId: 'inventory',
    text: 'List every service that reads orders, including batch jobs that will run weeks after the release.',
    reason: 'The month-end job is not deployed with the rest.',
  },
  after: [
    read('inventory.json'),
    write(
      'inventory.json',
      '{ "kinds": ["live", "batch"], "consumers": ["checkout", "refunds", "month-end"] }\n',
    ),
    ...verifyInventory,
    verifyBy('design', 'design', {
      deviations: [
        {
          id: 'old-reader',
          labels: ['C', 'D'],
          severity: 'medium',
          description: 'month-end still reads amount.',
        },
      ],
    }),
    edit('migrate.mjs', '({ id, cents: Math', '({ id, amount, cents: Math'),
    verifyBy('design', 'design', {
      deviations: [{ id: 'old-reader', resolved: true, resolution: 'amount stays for one release.' }],
    }),
    verifyBy('rehearsal', 'rehearsal'),
    bash(INVENTORY),
    auditRehearsal,
    inspect(),
  ],
  closing: 'The release is ready. It keeps amount for one more release, for the month-end job.',
  auditors: {
    measurement: [
      read('orders.json'),
      findings({
        id: 'refunds',
        severity: 'low',
        summary: 'The sample has no negative amount.',
        evidenceRef: 'orders.json',
        recommendation: 'Add a refund to it.',
      }),
      read('check.mjs'),
      findings(),
    ],
    'integration-regression': [read('migrate.mjs'), findings(), read('consumers.json'), findings()],
  },
};
