import { resolve } from 'node:path';
import { type CallRequest, resolveRequest } from '../../machines/calls/call.ts';
import type { UserRule } from '../../machines/guard/feedforward.ts';
import {
  builtInAction,
  findingOf,
  type GuardFacts,
  strictest,
  userFindings,
} from '../../machines/guard/findings.ts';
import { type Hazard, hazardsOf, partOf } from '../../machines/guard/hazards.ts';
import { TAMPERING } from '../../machines/guard/rules/steersman.ts';
import type { Safekeeping } from '../../machines/guard/stakes.ts';
import * as say from '../../machines/guard/wording.ts';
import { Disk } from './disk/disk.ts';
import { isFolder } from './disk/entries.ts';
import { repositoryRoot } from './disk/repository.ts';
import {
  copyLoss,
  isExpendableByName,
  isSteersman,
  overwriteLoss,
  removalLoss,
  tamperingLoss,
} from './file-stakes.ts';
import { gitLoss } from './git-stakes.ts';
import { type Loss, Losses } from './losses.ts';
import { type Scene, Surroundings } from './surroundings.ts';

type Step = Hazard | Safekeeping;

/** A rule that has objected this often is not asked about the rest of the command. */
const OBJECTIONS_PER_RULE = 5;

/**
 * Gathers what the guard's verdict on a call rests on: what it would lose, as the disk is now. It runs nothing that
 * the call or the workspace names. What cannot be checked counts as lost.
 *
 * @example
 * const request = { id: '1', tool: 'bash', args: { command: 'git reset --hard' } };
 * opinionOn(await examineCall(request, [], { workspace: process.cwd(), stateDir }));
 */
export async function examineCall(
  request: CallRequest,
  userRules: UserRule[],
  scene: Scene,
): Promise<GuardFacts & { discards?: boolean }> {
  const { command, args } = resolveRequest(request);
  const subject = { tool: request.tool, command, args };
  const steps = stepsOf(request, scene);
  const { objections, discards } = await assessWithOwnership(steps, scene);
  const findings = userFindings(userRules, subject);
  for (const { hazard, loss } of objections) {
    const rule = loss.tampers ? TAMPERING : hazard.rule;
    const action = builtInAction(rule, userRules, subject);
    if (action !== 'off')
      findings.push(
        findingOf(rule, action, command === undefined ? request.tool : partOf(hazard), loss.text),
      );
  }
  return { ...(findings.length > 0 && { findings: strictest(findings) }), ...(discards && { discards }) };
}

/** Asking whose work a file is starts processes. So a first pass collects the files, and they are asked about once. */
async function assessWithOwnership(steps: Step[], scene: Scene) {
  if (!scene.ownWork) return assess(steps, scene);
  const doubtful = new Set<string>();
  const assumeOwn = async (paths: string[]) => {
    for (const path of paths) doubtful.add(path);
    return doubtful;
  };
  const hopeful = await assess(steps, { ...scene, ownWork: assumeOwn });
  const own = doubtful.size > 0 ? await scene.ownWork([...doubtful]) : doubtful;
  return own.size === doubtful.size ? hopeful : assess(steps, { ...scene, ownWork: async () => own });
}

async function assess(steps: Step[], scene: Scene) {
  const objections: { hazard: Hazard; loss: Loss }[] = [];
  if (!steps.some((step) => 'rule' in step)) return { objections, discards: false };
  const losses = new Losses(new Disk(new Surroundings(scene)));
  const counts = new Map<string, number>();
  for (const step of steps) {
    if (!('rule' in step)) losses.keeping.note(step);
    else if ((counts.get(step.rule.id) ?? 0) < OBJECTIONS_PER_RULE) {
      const loss = await lossOf(step, losses).catch((error: Error) => ({
        text: say.unchecked(error.message),
      }));
      if (!loss) continue;
      objections.push({ hazard: step, loss });
      counts.set(step.rule.id, (counts.get(step.rule.id) ?? 0) + 1);
    }
  }
  return { objections, discards: losses.discards || objections.length > 0 };
}

function stepsOf(request: CallRequest, { workspace, env = process.env }: Scene): Step[] {
  const { kind, command, cwd: folder = '.', paths = [] } = resolveRequest(request);
  const cwd = resolve(workspace, folder);
  if (command !== undefined) return hazardsOf(command, { cwd, env, isFolder, repositoryOf: repositoryRoot });
  if (kind !== 'edit' && (kind !== 'unknown' || /read|list|get|search|view|stat/i.test(request.tool)))
    return [];
  const absolute = paths.map((path) => resolve(cwd, path.replace(/^~(?=\/)/, env.HOME ?? '~')));
  return absolute.map((path) => ({ rule: TAMPERING, stake: { kind: 'tampering', path } }));
}

async function lossOf({ stake, invocation }: Hazard, losses: Losses): Promise<Loss | undefined> {
  if (!stake) return { text: '' };
  if (invocation?.machine === 'remote') {
    const isHarmless =
      stake.kind === 'copy' ||
      (stake.kind === 'push' && stake.manner === 'lease') ||
      (stake.kind === 'overwrite' && !stake.wipes) ||
      (stake.kind === 'removal' && (stake.ifPresent || stake.paths.every(isExpendableByName))) ||
      stake.kind === 'steersman' ||
      ('path' in stake && isExpendableByName(stake.path));
    return isHarmless ? undefined : { text: say.ON_ANOTHER_MACHINE };
  }
  switch (stake.kind) {
    case 'removal':
      return removalLoss(stake, losses);
    case 'overwrite':
      return overwriteLoss(stake, losses);
    case 'copy':
      return copyLoss(stake, losses, !invocation?.optional);
    case 'tampering':
      return tamperingLoss(stake, losses);
    case 'steersman':
      return (await isSteersman(stake, losses)) ? { text: '' } : undefined;
    default:
      return gitLoss(stake, losses);
  }
}
