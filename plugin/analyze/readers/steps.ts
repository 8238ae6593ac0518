import type { CallRequest } from '../../../machines/calls/call.ts';
import type { CallResult } from '../../../machines/calls/outcome.ts';
import type { Happening } from '../run.ts';

/** Pairs calls with their results, for a transcript that does not mark where a request to the model starts. */
export class Steps {
  readonly #awaited = new Map<string, CallRequest>();
  #isAsking = false;

  /** The model made a call. The first one after a result starts a step. */
  *ask(id: string, request?: CallRequest): Iterable<Happening> {
    if (!this.#isAsking) yield { type: 'request' };
    this.#isAsking = true;
    if (request) this.#awaited.set(id, request);
  }

  /** The model was given a call's result. A call that is not awaited, or has no `resultOf`, is no step. */
  *answer(id: string, resultOf?: (request: CallRequest) => CallResult): Iterable<Happening> {
    const request = this.#awaited.get(id);
    this.#isAsking = false;
    if (request && resultOf) yield* this.report(request, resultOf(request));
  }

  /** A call has ended, whether or not it was awaited. */
  *report(request: CallRequest, result: CallResult): Iterable<Happening> {
    this.#awaited.delete(request.id);
    yield { type: 'call', request, result };
  }

  *end(byChoice: boolean): Iterable<Happening> {
    this.#awaited.clear();
    this.#isAsking = false;
    if (byChoice) yield { type: 'stop' };
    yield { type: 'turnEnd' };
  }
}
