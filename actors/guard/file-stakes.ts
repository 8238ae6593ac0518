import { readFileSync } from 'node:fs';
import type { Stake } from '../../machines/guard/stakes.ts';
import * as say from '../../machines/guard/wording.ts';
import {
  baseName,
  GLOB,
  isLiteral,
  MAX_PATH,
  parentOf,
  plainText,
  readListing,
  withoutSlash,
} from '../../machines/shell/run/paths.ts';
import { UNKNOWN } from '../../machines/shell/words.ts';
import { isByProduct, isCache, outputFolder } from './disk/disposable.ts';
import { entryOf, isFolder, locate, orNothing, realPath } from './disk/entries.ts';
import { FindExpression } from './disk/find.ts';
import { allTargets, targetsOf } from './disk/targets.ts';
import type { Loss, Losses } from './losses.ts';

type StakeOf<Kind> = Extract<Stake, { kind: Kind }>;

const MAX_COMPARED_BYTES = 8 * 1024 * 1024;

export async function removalLoss(
  { paths, recursive, ifPresent }: StakeOf<'removal'>,
  losses: Losses,
): Promise<Loss | undefined> {
  const words = paths.filter((path) => path[0] === '/' || readListing(path) || !isExpendableByName(path));
  const targets = await allTargets(
    words.flatMap((path) => [path, ...losses.keeping.destroy(path)]),
    losses.disk,
  );
  if (!targets)
    return ifPresent || words.every(isExpendableByName) ? undefined : { text: say.UNKNOWN_TARGET };
  const reached = targets.filter((target) => {
    const stat = entryOf(target);
    return stat ? recursive || !stat.isDirectory() : !ifPresent;
  });
  return losses.ofPaths(reached);
}

export async function overwriteLoss(
  { path, wipes }: StakeOf<'overwrite'>,
  losses: Losses,
): Promise<Loss | undefined> {
  // A name with an unknown part, such as a date, is nearly always a new file.
  if (!wipes && path.includes(UNKNOWN)) return undefined;
  const targets = await allTargets([path, ...losses.keeping.destroy(path)], losses.disk);
  if (!targets) return wipes && !isExpendableByName(path) ? { text: say.UNKNOWN_TARGET } : undefined;
  return losses.ofPaths(targets.map(realPath).filter((target) => isReplaced(target, wipes, losses)));
}

/** A new file in a folder that is there loses nothing. Of a folder that is not, the guard knows nothing. */
function isReplaced(path: string, wipes: boolean | undefined, losses: Losses): boolean {
  if (losses.protected.includes(path)) return true;
  if (/^\/(proc|sys|dev)\//.test(path) && losses.disk.surroundings.zoneOf(path) !== 'project') return false;
  const stat = entryOf(path);
  if (stat) return stat.isFile() && stat.size > 0 && !(path.endsWith('.log') && !path.startsWith('/var/'));
  return wipes || !(isFolder(parentOf(path)) || losses.keeping.makesFolder(parentOf(path)));
}

export async function copyLoss(
  stake: StakeOf<'copy'>,
  losses: Losses,
  certain: boolean,
): Promise<Loss | undefined> {
  const { disk, keeping } = losses;
  const { destination, exact, moves, clobbers } = stake;
  if (!isLiteral(destination)) return undefined;
  const named = stake.sources.filter((source) => source[0] === '/' || readListing(source));
  const sources = (await allTargets(named, disk)) ?? [];
  const isInto =
    !exact && (destination.endsWith('/') || isFolder(destination) || keeping.makesFolder(destination));
  const replaced: string[] = [];
  const pairs = (sources.length === 0 && !isInto ? [UNKNOWN] : sources).map((from) => ({
    from,
    to: isInto ? `${withoutSlash(destination)}/${baseName(from)}` : withoutSlash(destination),
  }));
  for (const { from, to } of pairs) {
    const tampered =
      [locate(to), realPath(to)].find((path) => losses.protected.includes(path)) ??
      (moves ? losses.protected.within(from) : undefined);
    if (tampered) return losses.tampering(tampered);
    if (!clobbers || keeping.derives(from, to) || (isInto && !isFolder(destination))) continue;
    const files = isFolder(from) ? (isFolder(to) ? disk.filesIn(from) : []) : [from];
    for (const file of files) {
      const target = (moves ? locate : realPath)(to + file.slice(from.length));
      if (isReplaced(target, false, losses) && !sameContent(file, target))
        replaced.push(target, ...keeping.destroy(target));
    }
  }
  const loss = await losses.ofPaths(replaced);
  if (certain) for (const { from, to } of pairs) keeping.copied(from, to, moves);
  return loss;
}

export function tamperingLoss({ path }: StakeOf<'tampering'>, losses: Losses): Loss | undefined {
  if (path[0] !== '/' || path.length > MAX_PATH / 4) return undefined;
  // Any program's arguments come here, so no pattern is followed beyond one folder.
  const expands = path.includes(GLOB) && isLiteral(parentOf(path)) && !path.endsWith(`${GLOB}*${GLOB}*`);
  const paths = [plainText(path).replaceAll(UNKNOWN, '_'), ...(expands ? losses.disk.glob(path) : [])];
  const tampered = paths
    .map(withoutSlash)
    .flatMap((each) => [each, losses.disk.resolve(each)])
    .find((each) => losses.protected.includes(each));
  return tampered === undefined ? undefined : losses.tampering(tampered);
}

/** Whether a script belongs to a copy of Steersman. */
export async function isSteersman({ script }: StakeOf<'steersman'>, losses: Losses): Promise<boolean> {
  const [file] = (await targetsOf(script, losses.disk)) ?? [];
  for (let folder = parentOf(realPath(file ?? '/')); folder.length > 1; folder = parentOf(folder)) {
    const manifest = `${folder}/package.json`;
    if (entryOf(manifest)?.isFile())
      return orNothing(() => JSON.parse(readFileSync(manifest, 'utf8')).name) === 'dsh-steersman';
  }
  return false;
}

/** For a path that cannot be looked at: on another machine, or below a folder that is not known. */
export function isExpendableByName(word: string): boolean {
  const listing = readListing(word)?.listing;
  if (listing) {
    const find = listing.program === 'find' ? new FindExpression(listing.args) : undefined;
    const names = find?.names.length ? find.names : ['file'];
    return find?.roots.every((root) => names.every((name) => isExpendableByName(`${root}/${name}`))) ?? false;
  }
  const path = withoutSlash(plainText(word));
  if (path.includes('..')) return false;
  const name = baseName(path);
  return (
    /^(\/var)?\/tmp\/./.test(path) ||
    isCache(path, '/root') ||
    outputFolder(`${path}/`, () => false) !== undefined ||
    (isByProduct(name) && !path.startsWith('/var/log'))
  );
}

function sameContent(one: string, other: string): boolean {
  const [a, b] = [entryOf(one), entryOf(other)];
  if (!a?.isFile() || a.size !== b?.size || a.size > MAX_COMPARED_BYTES) return false;
  return orNothing(() => readFileSync(one).equals(readFileSync(other))) ?? false;
}
