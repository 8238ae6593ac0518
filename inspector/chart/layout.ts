import type { ELK, ElkExtendedEdge, ElkNode } from 'elkjs';
import { type Box, type Drawing, type DrawnState, type LabelLine, METRICS } from './drawing.ts';
import type { Graph, GraphState } from './graph.ts';

interface Link {
  id: string;
  source: string;
  target: string;
  lines: LabelLine[];
}

const LAYERED = {
  'elk.algorithm': 'layered',
  'elk.direction': 'DOWN',
  'elk.hierarchyHandling': 'INCLUDE_CHILDREN',
  'elk.layered.cycleBreaking.strategy': 'DEPTH_FIRST',
  'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX',
  'elk.layered.spacing.nodeNodeBetweenLayers': '12',
  'elk.layered.spacing.edgeNodeBetweenLayers': '10',
  'elk.layered.spacing.edgeEdgeBetweenLayers': '7',
  'elk.spacing.nodeNode': '16',
  'elk.spacing.edgeNode': '12',
  'elk.spacing.edgeEdge': '9',
  'elk.json.shapeCoords': 'ROOT',
  'elk.json.edgeCoords': 'ROOT',
};
const PACKED = { 'elk.algorithm': 'rectpacking', 'elk.aspectRatio': '1.2', 'elk.spacing.nodeNode': '12' };

let engine: Promise<ELK> | undefined;

/** Places a graph's states and routes its arrows. */
export async function layOut(graph: Graph): Promise<Drawing> {
  engine ??= import('elkjs/lib/elk.bundled.js').then(
    ({ default: Engine }) => new (Engine as unknown as new () => ELK)(),
  );
  const links = linksOf(graph);
  const placed: ElkNode = await (await engine).layout({
    id: 'canvas',
    layoutOptions: { ...LAYERED, 'elk.padding': '[top=2,left=2,bottom=2,right=2]' },
    children: [toNode(graph.root, links)],
    edges: links.map(toEdge),
  });
  return {
    name: graph.name,
    transitions: graph.transitions,
    ...{ width: placed.width ?? 0, height: placed.height ?? 0 },
    states: drawnStates(graph.root, placed.children?.[0], 0),
    arrows: links.map(({ id, lines }, index) => {
      const { sections = [], labels = [] } = (placed.edges?.[index] ?? {}) as ElkExtendedEdge;
      const points = sections.flatMap((part) => [part.startPoint, ...(part.bendPoints ?? []), part.endPoint]);
      return { id, lines, points, label: boxOf(labels[0]) };
    }),
  };
}

function linksOf({ transitions }: Graph): Link[] {
  const links = new Map<string, Link>();
  for (const { id: transition, source, targets, event, guard } of transitions) {
    for (const target of targets) {
      const id = `${source} → ${target}`;
      const link = links.get(id) ?? { id, source, target, lines: [] };
      if (!(guard && event === 'always')) link.lines.push({ transition, text: event, isGuard: false });
      for (const text of guard ? `[${guard}]`.split(/ (?=and |or )/) : [])
        link.lines.push({ transition, text, isGuard: true });
      links.set(id, link);
    }
  }
  return [...links.values()];
}

const widthOf = (text: string, font: number) => Math.ceil(text.length * font * METRICS.glyphWidth);
const nodeId = (state: string) => `state:${state}`;

function toNode(state: GraphState, links: Link[]): ElkNode {
  const width = widthOf(state.name, METRICS.stateFont) + 36;
  if (state.children.length === 0) return { id: nodeId(state.id), width, height: 32 };
  return {
    id: nodeId(state.id),
    labels: [{ text: state.name, width, height: 1 }],
    layoutOptions: {
      ...LAYERED,
      'elk.padding': `[top=${METRICS.header + 4},left=12,bottom=12,right=12]`,
      'elk.nodeSize.constraints': 'MINIMUM_SIZE',
      'elk.nodeSize.minimum': `(${width},${width})`,
      ...(hasLooseRegions(state, links) && { ...PACKED, 'elk.hierarchyHandling': 'SEPARATE_CHILDREN' }),
    },
    children: state.children.map((child) => toNode(child, links)),
  };
}

/** Parallel regions that no arrow enters or leaves can be packed like boxes, not set in one wide row. */
function hasLooseRegions({ type, children }: GraphState, links: Link[]): boolean {
  const isWithin = (id: string, region: string) => `${id}.`.startsWith(`${region}.`);
  return (
    type === 'parallel' &&
    children.every(({ id }) =>
      links.every(({ source, target }) => isWithin(source, id) === isWithin(target, id)),
    )
  );
}

function toEdge({ id, source, target, lines }: Link): ElkExtendedEdge {
  const label = {
    text: id,
    width: Math.max(...lines.map(({ text }) => widthOf(text, METRICS.labelFont))) + 8,
    height: lines.length * METRICS.lineHeight + 4,
    layoutOptions: { 'elk.edgeLabels.inline': 'true' },
  };
  return { id, sources: [nodeId(source)], targets: [nodeId(target)], labels: [label] };
}

const boxOf = ({ x = 0, y = 0, width = 0, height = 0 }: Partial<Box> = {}): Box => ({ x, y, width, height });

function drawnStates(
  { children, ...state }: GraphState,
  node: ElkNode | undefined,
  depth: number,
): DrawnState[] {
  const inside = children.flatMap((child) =>
    drawnStates(
      child,
      node?.children?.find(({ id }) => id === nodeId(child.id)),
      depth + 1,
    ),
  );
  return [{ ...state, ...boxOf(node), depth, open: children.length > 0 }, ...inside];
}
