import type { ELK, ElkExtendedEdge, ElkNode } from 'elkjs';
import { type Box, type Drawing, type DrawnState, METRICS } from './drawing.ts';
import type { Graph, GraphState } from './graph.ts';
import { hasLooseRegions, type Link, linksOf } from './links.ts';

const LAYERED = {
  'elk.algorithm': 'layered',
  'elk.direction': 'DOWN',
  'elk.hierarchyHandling': 'INCLUDE_CHILDREN',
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
const PACKED = { 'elk.algorithm': 'rectpacking', 'elk.aspectRatio': '1.9', 'elk.spacing.nodeNode': '12' };

let engine: Promise<ELK> | undefined;
const drawings = new Map<string, Promise<Drawing>>();

/** Places a graph's states and routes its arrows, once. */
export function layOut(graph: Graph): Promise<Drawing> {
  const drawing = drawings.get(graph.key) ?? draw(graph);
  drawings.set(graph.key, drawing);
  return drawing;
}

async function draw(graph: Graph): Promise<Drawing> {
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
    width: placed.width ?? 0,
    height: placed.height ?? 0,
    states: drawnStates(graph.root, placed.children?.[0], 0),
    arrows: links.map(({ id, lines, leads }, index) => {
      const { sections = [], labels = [] } = (placed.edges?.[index] ?? {}) as ElkExtendedEdge;
      const points = sections.flatMap((part) => [part.startPoint, ...(part.bendPoints ?? []), part.endPoint]);
      return { id, lines, points: leads === 'back' ? points.reverse() : points, label: boxOf(labels[0]) };
    }),
  };
}

const widthOf = (text: string, font: number) => Math.ceil(text.length * font * METRICS.glyphWidth);
const nodeId = (state: string) => `state:${state}`;
const anywhereId = (state: string) => `anywhere:${state}`;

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
    children: [
      ...state.children.map((child) => toNode(child, links)),
      ...(links.some((link) => link.source === state.id && link.leads === 'inward')
        ? [{ id: anywhereId(state.id), width: 38, height: 18 }]
        : []),
    ],
  };
}

/** Every edge is laid out downwards, so that the states keep the order in which they are defined. */
function toEdge({ id, source, target, lines, leads }: Link): ElkExtendedEdge {
  const label = {
    text: id,
    width: Math.max(...lines.map(({ text }) => widthOf(text, METRICS.labelFont))) + 8,
    height: lines.length * METRICS.lineHeight + 4,
    layoutOptions: { 'elk.edgeLabels.inline': 'true' },
  };
  const [from, to] = leads === 'back' ? [target, source] : [source, target];
  return {
    id,
    sources: [leads === 'inward' ? anywhereId(from) : nodeId(from)],
    targets: [nodeId(to)],
    labels: [label],
  };
}

const boxOf = ({ x = 0, y = 0, width = 0, height = 0 }: Partial<Box> = {}): Box => ({ x, y, width, height });

function drawnStates(
  { children, ...state }: GraphState,
  node: ElkNode | undefined,
  depth: number,
): DrawnState[] {
  const find = (wanted: string) => node?.children?.find(({ id }) => id === wanted);
  const anywhere = find(anywhereId(state.id));
  return [
    { ...state, ...boxOf(node), depth, open: children.length > 0, anywhere: anywhere && boxOf(anywhere) },
    ...children.flatMap((child) => drawnStates(child, find(nodeId(child.id)), depth + 1)),
  ];
}
