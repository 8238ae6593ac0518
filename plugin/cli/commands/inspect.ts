import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { findSession } from '../../../actors/journal/find-session.ts';
import { wholeNumber } from '../options.ts';
import { report, reporting } from '../output.ts';
import { withState } from '../state.ts';

export function register(program: Command): void {
  const command = reporting(
    program,
    'inspect [session]',
    'serve the inspector on loopback, and print its URL',
  );
  command.option('--port <number>', 'the port to listen on (default: any free one)', portNumber);
  command.action((name: string | undefined, { port }: { port?: number }) =>
    withState(command, async ({ steersman, store }) => {
      const session = name && `&${new URLSearchParams({ session: (await findSession(store, name)).id })}`;
      const { Inspection } = await import('../../../inspector/server/inspection.ts');
      const { serve } = await import('../../../inspector/server/serve.ts');
      const onLink = (next: string) => console.error(`That link is spent. To unlock another page: ${next}`);
      const server = await serve(new Inspection(steersman), { port, onLink });
      const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
      const url = server.url + (session ?? '');
      report(command, { url }, () => url);
      console.error('Whoever has this link can arm, resume and disarm sessions. Press Ctrl+C to stop.');
      await stopped;
      await server.close();
    }),
  );
}

function portNumber(text: string): number {
  const port = wholeNumber(text);
  if (port > 65_535) throw new InvalidArgumentError('Expected a port up to 65535.');
  return port;
}
