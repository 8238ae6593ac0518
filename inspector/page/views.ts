import type { View } from './view.ts';
import { charts } from './views/charts.tsx';
import { checkpoints } from './views/checkpoints.tsx';
import { failureRate } from './views/failure-rate.tsx';
import { insights } from './views/insights.tsx';
import { proposals } from './views/proposals.tsx';
import { sessions } from './views/sessions.tsx';
import { workflow } from './views/workflow.tsx';

/** The main area's tabs, in order. The first is where the page opens. */
export const views: View[] = [charts, workflow, failureRate, checkpoints, sessions, insights, proposals];
