import { codexReader } from './codex-rollout.ts';
import { geminiReader } from './gemini-chat.ts';
import { claudeCodeReader } from './claude-code-transcript.ts';
import type { Reader } from '../run.ts';
import { dshLogReader } from './dsh-log.ts';
import { recordedRunsReader } from './recorded-runs.ts';

/** The kinds of transcript that `analyze` reads. */
export const readers: Reader[] = [recordedRunsReader, dshLogReader, codexReader, geminiReader, claudeCodeReader];
