import type { Insights } from '../../../machines/learning/insights/insights.ts';
import { describePeriod, UNMEASURED } from '../../../machines/learning/insights/wording.ts';
import { MIN_SAMPLES } from '../../../machines/learning/statistics.ts';
import { INCIDENTS } from '../../../machines/learning/tally/tally.ts';
import { plural } from '../../../machines/quantities.ts';
import { useAsk, useRoute } from '../data/hooks.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import type { View } from '../view.ts';
import { Checks, Claims, Gates, Patterns, Strategies } from './insights/tables.tsx';
import { Trend } from './insights/trend.tsx';

export const insights: View = {
  id: 'insights',
  title: 'Insights',
  Component: InsightsView,
  acrossSessions: true,
};

/** The server reads every session's tally for an answer, so it is not asked at each event. */
const REFRESH = { live: false, everyMs: 10_000 };

function InsightsView() {
  const [route, go] = useRoute();
  return (
    <Loaded query={useAsk('insights', {}, REFRESH)}>
      {({ overall, projects }) => {
        if (projects.length === 0)
          return (
            <Empty title="No live session yet">Runs saved by “steersman analyze” are not counted.</Empty>
          );
        const chosen = projects.find(({ project }) => project === route.project);
        return (
          <div className="view insights">
            <header>
              <h2>Insights</h2>
              <p className="faint grow">
                {plural((chosen ?? overall).sessions, 'session')}. With fewer than {MIN_SAMPLES} samples a
                figure is {UNMEASURED}.
              </p>
              <select
                aria-label="Project"
                value={chosen?.project ?? ''}
                onChange={({ target }) => go({ project: target.value || undefined })}
              >
                <option value="">All projects</option>
                {projects.map(({ project }) => (
                  <option key={project} value={project}>
                    {project}
                  </option>
                ))}
              </select>
            </header>
            <Figures insights={chosen ?? overall} byProject={!chosen && projects.length > 1} />
          </div>
        );
      }}
    </Loaded>
  );
}

function Figures(props: { insights: Insights; byProject: boolean }) {
  const { timeline } = props.insights;
  return (
    <>
      <h3>Each {describePeriod(timeline.days)}, against the number of sessions in grey</h3>
      <div className="trends">
        {INCIDENTS.map((incident) => (
          <Trend key={incident} incident={incident} insights={props.insights} />
        ))}
      </div>
      <Gates {...props} />
      <div className="pair">
        <Claims {...props} />
        <Patterns {...props} />
      </div>
      <Checks {...props} />
      <Strategies {...props} />
    </>
  );
}
