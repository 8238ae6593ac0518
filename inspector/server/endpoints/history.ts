import * as z from 'zod/mini';
import type { History } from '../../recording/history.ts';
import { query } from '../endpoint.ts';

const fromHistory = <Part>(read: (history: History) => Part) =>
  query({
    input: z.object({ session: z.string() }),
    async run({ session }, inspection) {
      const history = await inspection.journals.history(
        await inspection.record(session),
        inspection.patienceMs,
      );
      return { ...history.progress, ...read(history) };
    },
  });

export const evidence = fromHistory((history) => ({ roots: history.evidence.roots }));

export const signal = fromHistory((history) => history.signal.summary());
