import type { Invocation } from '../shell/run/invocation.ts';
import type { RuleId } from './feedforward.ts';
import type { Stake } from './stakes.ts';

/** What a refusal says. Users replace or switch off a rule by its id. */
export interface Rule {
  id: RuleId;
  /** What the command does, as a phrase that follows it: "deletes files". */
  reason: string;
  /** The next legal step, as a sentence. */
  safer: string;
  /** Nobody is asked: the agent may never do this. */
  final?: boolean;
}

/** A row in a family's table. */
export interface CommandRule extends Rule {
  /** The programs that it reads, separated by spaces. `mkfs` also stands for `mkfs.ext4`, and `*` for any. */
  programs: string;
  /** Must match whole arguments. They are joined by spaces, and a space within one becomes `_`. */
  when?: RegExp;
  unless?: RegExp;
  /** For what a pattern can't say. `true` is a certain loss; stakes are a loss if the disk says so. */
  judge?(invocation: Invocation): boolean | Stake[];
}
