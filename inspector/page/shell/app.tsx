import { useEffect } from 'react';
import { useRoute, useSetting } from '../data/hooks.ts';
import { Offline } from '../data/transport.ts';
import { usePulse } from '../data/use-pulse.ts';
import { projectOf } from '../kit/format.ts';
import { Empty, Failure, Loading } from '../kit/states.tsx';
import { Header } from './header.tsx';
import { Workbench } from './workbench.tsx';

/** Finds the session that the route names, or else the latest, and shows it. */
export function App() {
  const { embedded } = useSetting();
  const [route, go] = useRoute();
  const { record, error } = usePulse(route.session);
  const title = record ? `${projectOf(record.workspace)} · Steersman` : undefined;
  useEffect(() => {
    if (record && !route.session) go({ session: record.id });
  }, [record, route.session, go]);
  useEffect(() => {
    if (title && !embedded) document.title = title;
  }, [title, embedded]);

  return (
    <>
      <Header session={record ?? undefined} connected={!error} />
      {record && error && (
        <p className="banner" role="alert" data-tone="warn">
          {error.message} {error instanceof Offline && 'The page reconnects by itself.'}
        </p>
      )}
      {record ? <Workbench key={record.id} session={record} /> : <NoSession record={record} error={error} />}
    </>
  );
}

function NoSession({ record, error }: { record?: null; error?: Error }) {
  const { embedded } = useSetting();
  const [{ session }, go] = useRoute();
  if (error) return <Failure error={error} />;
  if (record === undefined) return <Loading />;
  if (embedded)
    return <Empty title="Nothing recorded yet">This session appears here with its first step.</Empty>;
  if (!session)
    return (
      <Empty title="No session has been recorded yet">
        Run an agent under Steersman, and it appears here as it works. If its state is kept in another folder,
        name that with <code>--state-dir</code>.
      </Empty>
    );
  return (
    <Empty title="There is no such session">
      This journal has no session <code>{session}</code>.
      <button type="button" className="button" onClick={() => go({ session: undefined, at: undefined })}>
        Open the latest
      </button>
    </Empty>
  );
}
