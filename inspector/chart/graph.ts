import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { digest } from '../../machines/text/digest.ts';

/** A state, named by its path from the root. The root's id is empty. */
export interface GraphState {
  id: string;
  name: string;
  type: AnyStateNode['type'];
  initial: boolean;
  entry: string[];
  invokes: string[];
  children: GraphState[];
}

interface GraphTransition {
  id: string;
  source: string;
  /** Empty when it only runs actions. */
  targets: string[];
  event: string;
  guard?: string;
  actions: string[];
}

/** A machine's definition as plain data. Machines that look alike have the same `key`. */
export interface Graph {
  key: string;
  name: string;
  root: GraphState;
  transitions: GraphTransition[];
}

const graphs = new WeakMap<AnyStateMachine, Graph>();
const transitionIds = new WeakMap<AnyTransitionDefinition, string>();

/** Reads the states and transitions of any XState machine. */
export function graphOf(machine: AnyStateMachine): Graph {
  const known = graphs.get(machine);
  if (known) return known;
  const shape = {
    name: machine.id,
    root: readState(machine.root),
    transitions: readTransitions(machine.root),
  };
  const graph = { key: digest(JSON.stringify(shape)), ...shape };
  graphs.set(machine, graph);
  return graph;
}

/** A transition's id in the graph of its machine. */
export function transitionId(transition: AnyTransitionDefinition): string | undefined {
  graphOf(transition.source.machine);
  return transitionIds.get(transition);
}

export const isMachine = (logic: unknown): logic is AnyStateMachine =>
  typeof logic === 'object' && logic !== null && 'root' in logic && 'implementations' in logic;

const idOf = (node: AnyStateNode) => node.path.join('.');

function readState(node: AnyStateNode): GraphState {
  return {
    id: idOf(node),
    name: node.key,
    type: node.type,
    initial: node.parent?.type === 'compound' && node.parent.initial.target.includes(node),
    entry: node.entry.map(nameOf),
    invokes: node.invoke.map(({ id, src }) =>
      typeof src === 'string' && !src.startsWith('xstate.') ? src : id,
    ),
    children: Object.values(node.states).map(readState),
  };
}

function readTransitions(node: AnyStateNode): GraphTransition[] {
  const own = [...node.transitions.values(), node.always ?? []].flat().map((transition, index) => {
    const id = `${idOf(node)}#${index}`;
    transitionIds.set(transition, id);
    return {
      id,
      source: idOf(node),
      targets: transition.target?.map(idOf) ?? [],
      event: eventLabel(transition.eventType),
      guard: transition.guard && nameOf(transition.guard),
      actions: transition.actions.map(nameOf),
    };
  });
  return [...own, ...Object.values(node.states).flatMap(readTransitions)];
}

function eventLabel(type: string): string {
  return (type || 'always')
    .replace(/^xstate\.after\.([^.]+)\..*/, 'after $1')
    .replace(/^xstate\.done\.state\..*/, 'done')
    .replace(/^xstate\.(done|error|snapshot)\.actor\.(?:\d+\..*)?/, '$1 ')
    .trim();
}

/** The name of a guard or an action, in any of the forms that XState takes. */
function nameOf(step: unknown): string {
  if (typeof step === 'string') return step;
  const { type, name, guards } = step as { type?: string; name?: string; guards?: unknown[] };
  if (!guards) return type?.replace(/^xstate\./, '') || name || 'inline';
  const parts = guards.map(nameOf);
  return parts.length === 1 && name === 'not' ? `not ${parts[0]}` : parts.join(` ${name} `);
}
