import type { Graph, GraphState } from './graph.ts';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface DrawnState extends Box, Omit<GraphState, 'children'> {
  depth: number;
  /** Whether other states are drawn inside it. */
  open: boolean;
  /** Where the arrows start that lead from any state inside it to one of them. */
  anywhere?: Box;
}

/** One line of an arrow's label: a transition's event, or its guard. */
export interface LabelLine {
  transition: string;
  text: string;
  isGuard: boolean;
}

/** All the transitions from one state to another. */
export interface Arrow {
  id: string;
  points: { x: number; y: number }[];
  label: Box;
  lines: LabelLine[];
}

/** A chart with everything in its place. */
export interface Drawing extends Pick<Graph, 'name' | 'transitions'> {
  width: number;
  height: number;
  states: DrawnState[];
  arrows: Arrow[];
}

/** Charts are set in a monospaced font, so that text can be measured without a browser. */
export const METRICS = { stateFont: 14, labelFont: 12, lineHeight: 14, glyphWidth: 0.61, header: 28 };
