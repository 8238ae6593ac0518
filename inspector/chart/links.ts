import type { LabelLine } from './drawing.ts';
import type { Graph, GraphState } from './graph.ts';

/** All the transitions from one state to another, which share an arrow. */
export interface Link {
  id: string;
  source: string;
  target: string;
  /** To a state inside its source, to one defined earlier, or to any other. */
  leads: 'inward' | 'back' | 'on';
  lines: LabelLine[];
}

export function linksOf({ root, transitions }: Graph): Link[] {
  const order = idsOf(root);
  const direction = (source: string, target: string): Link['leads'] => {
    if (isInside(target, source)) return 'inward';
    return order.indexOf(target) < order.indexOf(source) && !isInside(source, target) ? 'back' : 'on';
  };
  const links = new Map<string, Link>();
  for (const { id: transition, source, targets, event, guard } of transitions) {
    for (const target of targets) {
      const id = `${source} → ${target}`;
      const link: Link = links.get(id) ?? { id, source, target, leads: direction(source, target), lines: [] };
      if (!(guard && event === 'always')) link.lines.push({ transition, text: event, isGuard: false });
      for (const text of guard ? `[${guard}]`.split(/ (?=and |or )/) : [])
        link.lines.push({ transition, text, isGuard: true });
      links.set(id, link);
    }
  }
  return [...links.values()];
}

/** Parallel regions whose borders no arrow touches can be packed like boxes, not set in one wide row. */
export function hasLooseRegions({ type, children }: GraphState, links: Link[]): boolean {
  const touches = ({ source, target, leads }: Link, region: string) =>
    source === region
      ? leads !== 'inward'
      : target === region || isInside(source, region) !== isInside(target, region);
  return type === 'parallel' && !children.some(({ id }) => links.some((link) => touches(link, id)));
}

const idsOf = ({ id, children }: GraphState): string[] => [id, ...children.flatMap(idsOf)];

const isInside = (state: string, parent: string) =>
  state !== parent && (parent === '' || state.startsWith(`${parent}.`));
