import * as z from 'zod/mini';
import { gateSchema } from '../gates/gate.ts';
import { feedforwardSchema } from '../guard/feedforward.ts';
import { databaseUrlSchema } from './database-url.ts';
import { parseInput } from './parse.ts';

const count = (fallback: number, least = 1) => z._default(z.int().check(z.gte(least)), fallback);
const share = (fallback: number) => z._default(z.number().check(z.gt(0), z.lte(1)), fallback);

const fields = z.strictObject({
  mode: z._default(z.enum(['observe', 'adaptive', 'strict']), 'adaptive'),
  stateDir: z.optional(z.string().check(z.minLength(1))),
  databaseUrl: z.optional(databaseUrlSchema),
  gateRegistry: z._default(z.array(gateSchema), []),
  riskyTools: z.optional(z.array(z.string().check(z.minLength(1)))),
  backstopRounds: count(6),
  noveltyRejectLimit: count(3),
  maxEditStepsPerClaim: count(5),
  falsificationToolName: z._default(z.string().check(z.regex(/^[a-zA-Z][\w-]{0,63}$/)), 'falsification'),
  gateTimeoutMs: count(120_000),
  challengerTimeoutMs: count(120_000),
  outputCapChars: count(2000, 100),
  feedforward: feedforwardSchema,
  stability: z.prefault(z.strictObject({ maxToolCallsPerTurn: count(5) }), {}),
  control: z.prefault(
    z.strictObject({
      alpha: share(0.2),
      escalateAt: share(0.6),
      deescalateAt: z._default(z.number().check(z.gte(0), z.lte(1)), 0.15),
      divergenceStreak: count(3),
      oscillationWindow: count(10, 2),
    }),
    {},
  ),
  workspaceCapacity: count(6),
  maxPromptChars: count(24_000),
  l4MinimumModels: count(3),
  registerBundledSkill: z._default(z.boolean(), true),
});

/** The one schema of Steersman's settings, for every host. */
export const settingsSchema = fields.check(({ value, issues }) => {
  const refuse = (path: PropertyKey[], message: string, input: unknown) =>
    issues.push({ code: 'custom', path, message, input });
  const { mode, gateRegistry, riskyTools, control } = value;
  if (mode === 'strict' && gateRegistry.length === 0) {
    refuse(['gateRegistry'], 'expected at least one gate in strict mode', gateRegistry);
  }
  if (mode === 'strict' && riskyTools?.length === 0) {
    refuse(['riskyTools'], 'expected at least one tool in strict mode', riskyTools);
  }
  if (control.deescalateAt >= control.escalateAt) {
    const expected = `expected a number below control.escalateAt (${control.escalateAt})`;
    refuse(['control', 'deescalateAt'], expected, control.deescalateAt);
  }
  gateRegistry.forEach(({ id }, index) => {
    if (gateRegistry.findIndex((gate) => gate.id === id) < index) {
      refuse(['gateRegistry', index, 'id'], 'expected an id that no other gate has', id);
    }
  });
});

/** Settings as people write them. */
export type SettingsInput = z.input<typeof settingsSchema>;
/** Settings with their defaults filled in. */
export type Settings = z.output<typeof settingsSchema>;

/**
 * Fills in the defaults, or throws with each bad key, what was expected and what came.
 *
 * @example
 * parseSettings({ mode: 'strict', gateRegistry: [{ id: 'test', command: 'npm test' }] });
 */
export function parseSettings(input?: unknown): Settings {
  return parseInput(settingsSchema, input ?? {}, 'settings');
}
