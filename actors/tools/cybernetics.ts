import * as z from 'zod/mini';
import { GEARS } from '../../machines/gear/events.ts';
import { gear, MANUAL_GEAR_MS } from '../../machines/gear/machine.ts';
import { valve } from '../../machines/valve/machine.ts';
import { describeStatus } from '../supervisor/status.ts';
import { defineTool } from './tool.ts';

export const snapTool = defineTool({
  name: 'cybernetics_snap',
  description: `Read the gear and the control figures. mode sets the gear for ${MANUAL_GEAR_MS / 1000} s.`,
  parameters: z.object({ mode: z.optional(z.enum(GEARS)) }),
  async run({ mode }, session) {
    if (mode) await session.record({ type: 'gear.chosen', gear: mode });
    const { calls, limit } = session.view(valve).context;
    return JSON.stringify({ ...session.status().readings, valve: { calls, limit } });
  },
});

export const statusTool = defineTool({
  name: 'cybernetics_status',
  description: 'Where this session stands with its supervisor, and why.',
  parameters: z.object({}),
  run: async (_, session) => describeStatus(session.status()),
});

export const checkTool = defineTool({
  name: 'cybernetics_check',
  description: 'Check that you have the tools that a goal needs.',
  parameters: z.object({ goal: z.optional(z.string()), requiredTools: z._default(z.array(z.string()), []) }),
  async run({ goal, requiredTools }, session) {
    const offered = session.host.listTools?.();
    const { seenTools } = session.view(gear).context.signal;
    const unseen = requiredTools.filter((tool) => !seenTools.includes(tool));
    const missing = offered ? requiredTools.filter((tool) => !offered.includes(tool)) : [];
    const notSeenYet = unseen.filter((tool) => !missing.includes(tool));
    // A host that cannot list its tools proves one only by running it.
    const controllable = offered || notSeenYet.length === 0 ? missing.length === 0 : 'unknown';
    return JSON.stringify({ goal, controllable, missing, notSeenYet });
  },
});
