import { call, edit, read } from '../../test/harness/model.ts';
import { audit, type Example, findings, inspect, update, verifyBy } from '../play.ts';

const UNIQUE = 'No record is repeated';
const CALIBRATED = 'The two meters agree';
const RECORD = 'o3,treated,north,x,60.7\n';

const MODELS = [
  {
    id: 'effect',
    name: 'True effect',
    prediction: 'Treated subjects score higher at each site',
    falsifier: 'No gap within sites',
  },
  {
    id: 'confounding',
    name: 'Confounding by site',
    prediction: 'The gap vanishes once site is held fixed',
    falsifier: 'A gap within sites',
  },
  {
    id: 'artefact',
    name: 'Measurement artefact',
    prediction: 'Only readings from different meters disagree',
    falsifier: 'A gap within meters',
  },
];
const model = (index: number, status = 'active') =>
  call('cybersyn_model_update', { model: { ...MODELS[index], status } });

/** A replication with three rival explanations, in a workflow that takes only observed evidence. */
export const example: Example = {
  name: 'science',
  task: 'A study says that its treatment raises the score. Find out whether that replicates.',
  gateRegistry: ['protocol', 'unique', 'meters', 'compare', 'replicate'].map((id) => ({
    id,
    command: `node check.mjs ${id}`,
  })),
  before: [
    call('cybersyn_start', {
      workflowId: 'replication',
      title: 'Does the treatment raise the score?',
      domain: 'science',
      level: 'L4',
      objective: 'Tell a true effect from confounding and from an artefact of measurement.',
      constraints: ['The protocol is fixed before the analysis.'],
      requireObserved: true,
      tasks: [
        {
          id: 'frame',
          title: 'Frame the claim',
          generatedPrompt: 'Fix the outcome and the smallest effect that matters.',
          claims: ['The protocol can be tested'],
        },
        {
          id: 'data',
          title: 'Audit the data',
          dependsOn: ['frame'],
          generatedPrompt: 'Check the records of the original study.',
          claims: [UNIQUE],
        },
        {
          id: 'compare',
          title: 'Compare the explanations',
          dependsOn: ['data'],
          generatedPrompt: 'Test what each model predicts.',
          claims: ['One model alone fits'],
        },
        {
          id: 'replicate',
          title: 'Replicate',
          dependsOn: ['compare', 'frame'],
          generatedPrompt: 'Run the same analysis on the new sample.',
          claims: ['The new sample agrees'],
        },
      ],
    }),
    ...MODELS.map((_, index) => model(index)),
    call('cybersyn_workspace_update', {
      item: {
        id: 'threshold',
        kind: 'goal',
        content: 'An effect below 2 points is none.',
        sourceTaskId: 'frame',
      },
    }),
    verifyBy('frame', 'protocol'),
    verifyBy('data', 'unique', {
      deviations: [
        { id: 'repeat', labels: ['B'], severity: 'medium', description: 'Record o3 was entered twice.' },
      ],
    }),
    read('original.csv'),
    edit('original.csv', RECORD + RECORD, RECORD),
    verifyBy('data', 'unique', {
      deviations: [{ id: 'repeat', resolved: true, resolution: 'The copy is removed.' }],
    }),
    verifyBy('compare', 'compare'),
    model(0, 'rejected'),
    verifyBy('replicate', 'replicate'),
    inspect(),
  ],
  edit: {
    taskId: 'data',
    text: 'Check the records of the original study, and that its two meters agree.',
    reason: 'A referee asks about calibration.',
  },
  after: [
    update('data', {
      status: 'verified',
      addClaims: [CALIBRATED],
      evidence: [
        { claim: UNIQUE, gateId: 'unique' },
        { claim: CALIBRATED, gateId: 'meters' },
      ],
    }),
    model(2, 'rejected'),
    verifyBy('compare', 'compare'),
    verifyBy('replicate', 'replicate'),
    audit('replicate', {
      goalConflict: true,
      riskSignals: ['B', 'C'],
      artifactRefs: ['protocol.json', 'replication.csv', 'check.mjs'],
    }),
    inspect(),
  ],
  closing: 'The gap replicates, but the site explains it: within sites the treatment does nothing.',
  auditors: {
    'goal-spec': [read('protocol.json'), findings()],
    measurement: [
      read('replication.csv'),
      findings({
        id: 'size',
        severity: 'low',
        summary: 'Two of the four cells have two subjects.',
        evidenceRef: 'replication.csv',
        recommendation: 'State the sizes with the result.',
      }),
    ],
    environment: [read('check.mjs'), findings()],
  },
};
