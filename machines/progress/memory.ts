import type { ToolCall } from '../calls/call.ts';
import type { Outcome } from '../calls/outcome.ts';
import { isNamed } from '../checks/check.ts';
import { isEditing } from '../checks/edits.ts';
import { callStatus, type RunStatus } from '../checks/result.ts';
import { digest as digestOf } from '../text/digest.ts';

/** What one result adds to what the agent knows. */
export type Novelty =
  | 'new' // something that it has not seen
  | 'neutral' // an edit, a changed failure, a wait, or another look after a change
  | 'repeat'; // a call with its old result, an old failure or refusal, or an edit that it has made before

/** A result that the agent has had, by digests. */
interface Sighting {
  subject: string;
  result: string;
  /** How many changes the agent had made by then. */
  epoch: number;
}

/** The latest results, against which the next is appraised. */
export interface Memory {
  sightings: Sighting[];
  epoch: number;
  /** Polls since anything was last new. */
  polls: number;
  /** The last call only slept, which makes the next one a poll. */
  slept: boolean;
}

export interface Appraisal {
  novelty: Novelty;
  /** How often the result has been seen, this time included. */
  times: number;
  memory: Memory;
}

export const EMPTY_MEMORY: Memory = { sightings: [], epoch: 0, polls: 0, slept: false };

const KEPT_SIGHTINGS = 64;
export const POLL_BUDGET = 20;

const SLEEPS = /(^|[;&|({] |\bdo )(sleep|wait)\b/;
const ONLY_SLEEPS = /^sleep \S+$/;
const WAITING_TOOL = /^(job_output|job_list|list_agents|bash_?output|task_?output|write_stdin)$|wait|sleep/i;

/** Compares a result with those before it, and remembers it. */
export function appraise(memory: Memory, call: ToolCall, outcome: Outcome): Appraisal {
  const status = callStatus(call, outcome);
  const subject = subjectOf(call, outcome);
  const earlier = memory.sightings.filter(sameAs(subject, call, outcome, status));
  const novelty = noveltyOf(memory, earlier.at(-1), call, outcome, status);
  const isOld = novelty === 'repeat';

  const command = call.shell?.canonical ?? '';
  const slept = !outcome.failed && ONLY_SLEEPS.test(command);
  const isPoll =
    !outcome.isError &&
    (SLEEPS.test(command) || WAITING_TOOL.test(call.tool) || (memory.slept && !isEditing(call)));
  const epoch = memory.epoch + Number(earlier.length === 0 && changesThings(call, outcome, status));
  const sighting = { subject, result: outcome.digest, epoch };
  return {
    novelty: isOld && isPoll && memory.polls < POLL_BUDGET ? 'neutral' : novelty,
    times: earlier.length + 1,
    memory: {
      sightings: [...memory.sightings.slice(1 - KEPT_SIGHTINGS), sighting],
      epoch,
      // A sleep and the look after it are one poll.
      polls: isOld ? memory.polls + Number(isPoll && (slept || !memory.slept)) : 0,
      slept,
    },
  };
}

/** What a result is about: the call, or the file over which a tool refused it. */
const subjectOf = ({ digest, tool, paths }: ToolCall, { isError }: Outcome) =>
  isError && paths ? digestOf(`${tool} ${paths}`) : digest;

/** An edit is the same whatever its tool answers, and a command's failure is the same whichever command meets it. */
function sameAs(
  subject: string,
  call: ToolCall,
  outcome: Outcome,
  status: RunStatus,
): (old: Sighting) => boolean {
  if (status === 'failed' && !outcome.isError && !isBlank(outcome))
    return (old) => old.result === outcome.digest;
  if (call.kind === 'edit' && !outcome.isError) return (old) => old.subject === subject;
  return (old) => old.subject === subject && old.result === outcome.digest;
}

function noveltyOf(
  { sightings, epoch }: Memory,
  previous: Sighting | undefined,
  call: ToolCall,
  outcome: Outcome,
  status: RunStatus,
): Novelty {
  if (!previous) {
    const isEcho = isBlank(outcome) || sightings.some(({ result }) => result === outcome.digest);
    return status === 'failed' || isEditing(call) || isEcho ? 'neutral' : 'new';
  }
  // With no exit code, a program that prints the same after a change is taken to fail the same way.
  const showsNoEffect =
    status === 'unknown' &&
    call.changes &&
    !isNamed(call.shell?.check) &&
    !isEditing(call) &&
    !isBlank(outcome);
  const isAnotherLook = previous.epoch < epoch && status !== 'failed' && call.kind !== 'edit';
  return isAnotherLook && !showsNoEffect ? 'neutral' : 'repeat';
}

/** An edit, or a command that is no check and may have put something right, such as an install. */
function changesThings(call: ToolCall, outcome: Outcome, status: RunStatus): boolean {
  if (isEditing(call)) return !outcome.isError;
  return (call.changes || call.kind === 'delegate') && status === 'passed' && !call.shell?.check;
}

const isBlank = ({ output }: Outcome) => !/\S/.test(output);
