import { assign, setup } from 'xstate';
import { advance, begin, type Embedded } from '../embedded.ts';
import { operationalChecks, qualityCheck } from './checks.ts';
import type { PipelineContext, PipelineInput } from './context.ts';
import { auditRunMachine, type RunEvent } from './run.ts';

export type PipelineEvent =
  | { type: 'packet.advanced'; packetId: string; step: RunEvent }
  | { type: 'prompt.revised' }
  | { type: 'pipeline.superseded'; by: string };

/**
 * The audit of one task, with a packet for each role. Whether it ran soundly and whether it was any good are judged
 * apart, and the number of findings counts for neither.
 */
export const auditPipelineMachine = setup({
  types: { context: {} as PipelineContext, events: {} as PipelineEvent, input: {} as PipelineInput },
  guards: {
    aCheckFails: ({ context }) => operationalChecks(context).some(({ status }) => status === 'fail'),
    aCheckIsUnmeasured: ({ context }) =>
      operationalChecks(context).some(({ status }) => status === 'unmeasured'),
    qualityHeld: ({ context }) => qualityCheck(context).status === 'pass',
    qualityDropped: ({ context }) => qualityCheck(context).status === 'fail',
  },
  actions: {
    advanceRun: assign({
      packets: ({ context, event }) =>
        context.packets.map((packet) =>
          event.type === 'packet.advanced' && packet.id === event.packetId
            ? { ...packet, run: advance(auditRunMachine, packet.run, event.step) }
            : packet,
        ),
    }),
    markStale: assign({ stale: true }),
    nameSuccessor: assign(({ event }) =>
      event.type === 'pipeline.superseded' ? { supersededBy: event.by } : {},
    ),
  },
}).createMachine({
  id: 'auditPipeline',
  context: ({ input: { roles, ...plan } }) => ({
    ...plan,
    packets: roles.map((role, index) => ({
      id: `${plan.id}.${index + 1}-${role}`,
      role,
      run: begin(auditRunMachine, undefined),
    })),
    stale: false,
  }),
  initial: 'inForce',
  states: {
    inForce: {
      type: 'parallel',
      states: {
        operational: {
          initial: 'judging',
          states: {
            judging: {
              always: [
                { guard: 'aCheckFails', target: 'degraded' },
                { guard: 'aCheckIsUnmeasured', target: 'unmeasured' },
                { target: 'healthy' },
              ],
            },
            unmeasured: {},
            healthy: {},
            degraded: {},
          },
        },
        effectiveness: {
          initial: 'judging',
          states: {
            judging: {
              always: [
                { guard: 'qualityHeld', target: 'nonDegraded' },
                { guard: 'qualityDropped', target: 'degraded' },
                { target: 'unmeasured' },
              ],
            },
            unmeasured: {},
            nonDegraded: {},
            degraded: {},
          },
        },
      },
      on: {
        'packet.advanced': { target: 'inForce', reenter: true, actions: 'advanceRun' },
        'prompt.revised': { target: 'inForce', reenter: true, actions: 'markStale' },
        'pipeline.superseded': { target: 'superseded', actions: 'nameSuccessor' },
      },
    },
    superseded: { on: { 'packet.advanced': { actions: 'advanceRun' } } },
  },
});

export type Pipeline = Embedded<typeof auditPipelineMachine>;

/** A pipeline's two statuses, as people and models read them. */
export function statusesOf({ value }: Pipeline) {
  if (value === 'superseded') return { operational: value, effectiveness: value };
  const { operational, effectiveness } = value.inForce;
  return { operational, effectiveness: effectiveness === 'nonDegraded' ? 'non-degraded' : effectiveness };
}
