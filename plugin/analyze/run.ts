import type { CallRequest } from '../../machines/calls/call.ts';
import type { CallResult } from '../../machines/calls/outcome.ts';

/** One thing that happened in a recorded run. */
export type Happening =
  | { type: 'run'; id: string; host: string; workspace?: string } // first of its line: a run begins
  | { type: 'prompt'; text: string } // the user said something
  | { type: 'request' } // the model was asked for its next calls
  | { type: 'call'; request: CallRequest; result: CallResult } // a step, as findings count them
  | { type: 'stop' } // the agent chose to end its turn
  | { type: 'turnEnd' };

/** Translates one kind of transcript, which holds one JSON value a line. */
export interface Reader {
  /** What users call this kind of file. */
  name: string;
  /** Whether a line shows that the file is of this kind. */
  recognises(line: unknown): boolean;
  /** Starts on a file. The result is given each line from the recognised one on, and throws on a malformed one. */
  open(): ((line: unknown) => Iterable<Happening>) & {
    /** What only the end of the file shows. */
    end?(): Iterable<Happening>;
  };
}
