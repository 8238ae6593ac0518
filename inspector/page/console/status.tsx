import { Badge, type Tone } from '../kit/badge.tsx';

const WORDS: Partial<Record<Tone, string[]>> = {
  good: ['PASS', 'verified', 'passed', 'pass', 'healthy', 'non-degraded', 'completed', 'resolved'],
  bad: ['blocked', 'failed', 'fail', 'degraded', 'high', 'critical', 'open'],
  warn: [
    'HOLD',
    'stale',
    'unmeasured',
    'unverified',
    'unobserved',
    'pending',
    'attested',
    'medium',
    'cancelled',
  ],
  info: ['ready', 'running', 'dispatched', 'observed', 'active'],
};

/** One colour for one word, wherever it stands in the console. */
export const toneOf = (word: string) =>
  (Object.keys(WORDS) as Tone[]).find((tone) => WORDS[tone]?.includes(word)) ?? 'neutral';

export const Status = ({ of }: { of: string }) => <Badge tone={toneOf(of)}>{of}</Badge>;
