import { parseInput } from '../../machines/settings/parse.ts';
import type { Endpoint } from './endpoint.ts';
import { chain } from './endpoints/chain.ts';
import { chart } from './endpoints/chart.ts';
import { checkpointDiff, checkpoints } from './endpoints/checkpoints.ts';
import { decide } from './endpoints/decide.ts';
import { evidence, signal } from './endpoints/history.ts';
import { decideProposal, insights, proposals } from './endpoints/learning.ts';
import { entries, reel } from './endpoints/positions.ts';
import { revisePrompt, rollBackPrompt } from './endpoints/prompts.ts';
import { pulse, sessions } from './endpoints/sessions.ts';
import type { Inspection } from './inspection.ts';

/** All that the page can ask, by name. The server, the exported page and dsh's tab are served from this one table. */
export const endpoints = {
  sessions,
  pulse,
  entries,
  reel,
  chart,
  chain,
  evidence,
  signal,
  decide,
  revisePrompt,
  rollBackPrompt,
  insights,
  proposals,
  decideProposal,
  checkpoints,
  checkpointDiff,
};

export type Endpoints = typeof endpoints;

export function endpointNamed(name: string): Endpoint {
  if (!Object.hasOwn(endpoints, name)) throw new Error(`There is no endpoint "${name}".`);
  return endpoints[name as keyof Endpoints];
}

/** Checks an input and runs an endpoint. Whether the caller may run an action is for the transport to settle first. */
export async function callEndpoint(inspection: Inspection, name: string, input: unknown): Promise<unknown> {
  const endpoint = endpointNamed(name);
  return (await endpoint.run(parseInput(endpoint.input, input, `input of ${name}`), inspection)) ?? null;
}
