import {
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type ContextFrom,
  type EventFromLogic,
  type InputFrom,
  initialTransition,
  type SnapshotFrom,
  transition,
} from 'xstate';

/**
 * A machine's state as plain JSON, kept in the context of the machine that owns it. Unlike a spawned actor it costs
 * nothing to restore, and it changes in the same step as its owner.
 */
export interface Embedded<Machine extends AnyStateMachine> {
  value: SnapshotFrom<Machine>['value'];
  context: ContextFrom<Machine>;
}

/** The first state of a machine. */
export function begin<Machine extends AnyStateMachine>(
  machine: Machine,
  input: InputFrom<Machine>,
): Embedded<Machine> {
  return plain(initialTransition(machine as AnyStateMachine, input)[0]);
}

/** The state after an event. */
export function advance<Machine extends AnyStateMachine>(
  machine: Machine,
  state: Embedded<Machine>,
  event: EventFromLogic<Machine>,
): Embedded<Machine> {
  return plain(transition(machine, resolve(machine, state), event)[0]);
}

/** Whether the chart has a transition for an event. */
export function accepts<Machine extends AnyStateMachine>(
  machine: Machine,
  state: Embedded<Machine>,
  event: EventFromLogic<Machine>,
): boolean {
  return (resolve(machine, state) as AnyMachineSnapshot).can(event);
}

const resolve = <Machine extends AnyStateMachine>(machine: Machine, state: Embedded<Machine>) =>
  machine.resolveState(state) as SnapshotFrom<Machine>;

const plain = ({ value, context }: AnyMachineSnapshot) => ({ value, context });
