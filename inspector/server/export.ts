import { gzipSync } from 'node:zlib';
import type { Steersman } from '../../actors/session/steersman.ts';
import { type Archive, answerKey } from '../archive.ts';
import type { Endpoint } from './endpoint.ts';
import { callEndpoint, endpoints } from './endpoints.ts';
import { renderPage } from './html.ts';
import { Inspection } from './inspection.ts';

/** One session as a self-contained, read-only page. `name` is an id, a unique prefix or `last`. */
export async function exportPage(steersman: Steersman, name: string): Promise<string> {
  const record = await new Inspection(steersman).record(name);
  const inspection = new Inspection(steersman, { frozen: record });
  const archive: Archive = { record, answers: {} };
  for (const [name, endpoint] of Object.entries<Endpoint>(endpoints)) {
    for (const input of await exportedInputs(endpoint, record.id, inspection)) {
      const answer = await callEndpoint(inspection, name, input).then(
        (value) => ({ value }),
        (error: Error) => ({ error: error.message }),
      );
      archive.answers[answerKey(name, input)] = gzipSync(JSON.stringify(answer)).toString('base64');
    }
  }
  inspection.close();
  return renderPage(archive);
}

async function exportedInputs({ kind, input, exported }: Endpoint, session: string, inspection: Inspection) {
  if (kind === 'action') return [];
  if (exported) return exported(session, inspection);
  return 'session' in input.shape && input.safeParse({ session }).success ? [{ session }] : [];
}
