import type { Label } from '../workflow/fields.ts';
import { unique } from '../workflow/lists.ts';
import type { AuditPlan, Role } from './inputs.ts';

/** What each auditor asks, what counts as a failure, and the label of the deviations that its findings become. */
export const ROLES: Record<Role, { objective: string; failureCriteria: string[]; label: Label }> = {
  'goal-spec': {
    objective: 'Find out whether the goal, the acceptance criteria and the constraints agree.',
    failureCriteria: [
      'The goal or an acceptance criterion is vague.',
      'Constraints clash.',
      'Success cannot be observed.',
    ],
    label: 'C',
  },
  measurement: {
    objective: 'Find out whether the evidence supports each claim.',
    failureCriteria: [
      'Evidence is absent or old.',
      'A method does not test its claim.',
      'An artifact cannot be inspected.',
    ],
    label: 'B',
  },
  'integration-regression': {
    objective: 'Find out whether the parts work together.',
    failureCriteria: [
      'An effect on a dependency is untested.',
      'A local gain hides a regression.',
      'There is no way back.',
    ],
    label: 'D',
  },
  environment: {
    objective: 'Find out whether the toolchain is the intended one, and the result can be reproduced.',
    failureCriteria: [
      'The work did not run on the claimed target.',
      'The result cannot be reproduced.',
      'Outside drift is not bounded.',
    ],
    label: 'C',
  },
};

const ROLE_FOR: Record<Label, Role> = {
  A: 'measurement',
  B: 'measurement',
  C: 'environment',
  D: 'integration-regression',
};

/** The roles of an audit. Requested ones are never cut to the budget: too many of them is the caller's to refuse. */
export function routeRoles(
  {
    requestedRoles = [],
    goalConflict,
    riskSignals = [],
  }: Pick<AuditPlan, 'requestedRoles' | 'goalConflict' | 'riskSignals'>,
  budget: number,
): Role[] {
  if (requestedRoles.length > 0) return unique(requestedRoles);
  const routed = unique<Role>([
    ...(goalConflict ? (['goal-spec'] as const) : []),
    ...riskSignals.map((label) => ROLE_FOR[label]),
  ]);
  return routed.length > 0 ? routed.slice(0, budget) : ['measurement'];
}
