/** Asks for one subagent that sees nothing but `prompt`, and can only read. */
export interface SubagentRequest {
  prompt: string;
  /** Names it in the host's own views. */
  label: string;
  /** The JSON Schema of its answer, an object. A host may check only part of it, so parse the answer. */
  outputSchema: object;
  /** Aborting it ends the run, with the stop reason `aborted`. */
  signal: AbortSignal;
  /** Called with the run's id once the host has started it. */
  onStart?(runId: string): void;
}

/** How a subagent's run went, as the host observed it. */
export interface SubagentRun {
  /** The id of its session. */
  runId: string;
  /** `completed`, `aborted`, `error`, or another word of the host's. */
  stopReason: string;
  /** Absent when it gave no structured answer. */
  answer?: unknown;
  /** Absent when the model reported no usage. */
  tokens?: { input: number; output: number };
  durationMs: number;
}
