import { call, read, write } from '../../test/harness/model.ts';
import { audit, type Example, findings, inspect, update, verifyBy } from '../play.ts';

const REPEATS = 'The gauge repeats within a tenth of the tolerance';
const UNBIASED = 'The gauge agrees with the reference';
const ONLY_BAD = 'Exactly the bad lots are scrapped';
const SIGNED = 'Quality engineering agrees';

const gaugeEvidence = [
  { claim: REPEATS, gateId: 'repeatability' },
  { claim: UNBIASED, gateId: 'bias' },
];
const decide = update('disposition', {
  status: 'verified',
  evidence: [
    { claim: ONLY_BAD, gateId: 'disposition' },
    { claim: SIGNED, artifact: 'sign-off.txt', method: 'read the sign-off', status: 'passed' },
  ],
});
const auditGauge = (pipelineId: string) =>
  audit('gauge', { pipelineId, riskSignals: ['B'], artifactRefs: ['reference.csv'] });

/** A defect in bearing bores. An audit finds that the gauge is precise but wrong, which saves a good lot. */
export const example: Example = {
  name: 'manufacturing',
  task: 'Bearing bores measure oversize. Decide what to do with the lots.',
  gateRegistry: ['lots', 'repeatability', 'bias', 'disposition'].map((id) => ({
    id,
    command: `node check.mjs ${id}`,
  })),
  before: [
    call('cybersyn_start', {
      workflowId: 'bearings',
      title: 'Oversize bearing bores',
      domain: 'manufacturing',
      level: 'L3',
      objective: 'Ship no bad bearing, and scrap no good one.',
      tasks: [
        {
          id: 'lots',
          title: 'Bound the lots',
          generatedPrompt: 'Hold every lot with a bore out of tolerance.',
          claims: ['Every suspect lot is held'],
        },
        {
          id: 'gauge',
          title: 'Validate the gauge',
          dependsOn: ['lots'],
          generatedPrompt: 'Show that the gauge repeats.',
          claims: [REPEATS],
        },
        {
          id: 'disposition',
          title: 'Decide the disposition',
          dependsOn: ['gauge'],
          generatedPrompt: 'Scrap or release each held lot.',
          claims: [ONLY_BAD, SIGNED],
        },
      ],
    }),
    call('cybersyn_workspace_update', {
      item: {
        id: 'hold',
        kind: 'decision',
        content: 'L42 and L43 stay in the cage.',
        sourceTaskId: 'lots',
        removalCondition: 'once the disposition is signed',
      },
    }),
    verifyBy('lots', 'lots'),
    verifyBy('gauge', 'repeatability'),
    decide,
    auditGauge('first'),
  ],
  edit: {
    taskId: 'gauge',
    text: 'Show that the gauge repeats, and check it against the reference ring. If fixture A is worn, use fixture B.',
    reason: 'Maintenance reports wear on fixture A.',
  },
  after: [
    update('gauge', { status: 'verified', addClaims: [UNBIASED], evidence: gaugeEvidence }),
    read('decision.json'),
    write('decision.json', '{ "fixture": "B", "held": ["L42", "L43"], "scrap": ["L43"] }\n'),
    update('gauge', {
      status: 'verified',
      evidence: gaugeEvidence,
      deviations: [
        { id: 'first.1-measurement.bias', resolved: true, resolution: 'The readings of fixture B are used.' },
      ],
    }),
    decide,
    auditGauge('second'),
    inspect(),
  ],
  closing:
    'Scrap L43 and release L42: fixture A reads 6 microns high. The sign-off is attested, not observed.',
  auditors: {
    measurement: [
      read('reference.csv'),
      findings({
        id: 'bias',
        severity: 'high',
        summary: 'Fixture A repeats well, but reads a nominal ring as 6 microns over.',
        evidenceRef: 'reference.csv',
        recommendation: 'Test the bias before any lot is scrapped.',
      }),
      read('decision.json'),
      findings(),
    ],
  },
};
