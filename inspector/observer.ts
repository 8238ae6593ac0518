import type { InspectionEvent } from 'xstate';
import { Steersman } from '../actors/session/steersman.ts';
import { ObservedActors } from './recording/observed.ts';
import { Inspection } from './server/inspection.ts';
import { type InspectorServer, type ServeOptions, serve } from './server/serve.ts';

export interface ActorInspector {
  /** Pass it to `createActor` or to `new Steersman`. */
  inspect(event: InspectionEvent): void;
  server: Promise<InspectorServer>;
}

/**
 * Serves a page of its own for the actors that it is given to observe.
 *
 * @example
 * const { inspect, server } = createActorInspector({ port: 4000 });
 * createActor(machine, { inspect }).start();
 * console.log((await server).url);
 */
export function createActorInspector(options?: ServeOptions): ActorInspector {
  const inspection = new Inspection(new Steersman(), {
    recordings: (catalogue) => new ObservedActors(catalogue),
  });
  return { inspect: (inspection.recordings as ObservedActors).inspect, server: serve(inspection, options) };
}

let shared: ActorInspector | undefined;

/**
 * Shows any XState 5 actor in the inspector. Its first use starts a server on loopback, which keeps the process
 * alive, and prints the address to stderr.
 *
 * @example
 * createActor(machine, { inspect }).start();
 */
export function inspect(event: InspectionEvent): void {
  if (!shared) {
    shared = createActorInspector();
    shared.server.then(
      ({ url }) => console.error(`Steersman inspector: ${url}`),
      (error: Error) => console.error(`The Steersman inspector could not start: ${error.message}`),
    );
  }
  shared.inspect(event);
}
