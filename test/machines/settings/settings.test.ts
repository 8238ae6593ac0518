import { describe, expect, it } from 'vitest';
import { parseSettings } from '../../../machines/settings/settings.ts';

const gate = { id: 'test', command: 'npm test' };

describe('settings', () => {
  it('have defaults, nested ones too', () => {
    expect(parseSettings({ control: { alpha: 0.5 } })).toMatchObject({
      mode: 'adaptive',
      backstopRounds: 6,
      stability: { maxToolCallsPerTurn: 5 },
      control: { alpha: 0.5, escalateAt: 0.6 },
    });
  });

  it.each([
    [{ mood: 'strict' }, 'mood: unknown key'],
    [{ mode: 'lax' }, 'mode: expected one of "observe"|"adaptive"|"strict", but got "lax"'],
    [{ gateTimeoutMs: 0 }, 'gateTimeoutMs: expected number to be >=1, but got 0'],
    [{ gateRegistry: [{ id: 'test' }] }, 'gateRegistry.0.command: expected string, but got nothing'],
    [
      { gateRegistry: [gate, gate] },
      'gateRegistry.1.id: expected an id that no other gate has, but got "test"',
    ],
    [{ mode: 'strict' }, 'gateRegistry: expected at least one gate in strict mode, but got []'],
    [{ mode: 'strict', gateRegistry: [gate], riskyTools: [] }, 'riskyTools: expected at least one tool'],
    [
      { control: { deescalateAt: 0.7 } },
      'control.deescalateAt: expected a number below control.escalateAt (0.6)',
    ],
    ['strict', 'settings: expected object, but got "strict"'],
  ])('refuse %j', (settings, message) => {
    expect(() => parseSettings(settings)).toThrow(message);
  });
});
