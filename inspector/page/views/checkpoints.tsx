import type { FileDiff } from '../../../actors/workspace/diff.ts';
import type { DescribedCheckpoint } from '../../../actors/workspace/history/describe.ts';
import { useAsk, useRoute } from '../data/hooks.ts';
import { Badge, type Tone } from '../kit/badge.tsx';
import { clock } from '../kit/format.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import { contextOf, type View, type ViewProps } from '../view.ts';

export const checkpoints: View = {
  id: 'checkpoints',
  title: 'Checkpoints',
  Component: Checkpoints,
  actor: 'workspace',
};

/** These answers read the whole workspace, so they are not asked for again at every event. */
const REFRESH_MS = 2000;
const OPEN_FILES = 10;
const STATUS_TONES: Record<FileDiff['status'], Tone> = { added: 'good', deleted: 'bad', modified: 'info' };
const LINE_TONES: Record<string, Tone> = { '+': 'good', '-': 'bad', '@': 'neutral' };

function Checkpoints({ session, moment }: ViewProps) {
  const query = useAsk('checkpoints', { session: session.id }, { live: false, everyMs: REFRESH_MS });
  const [route, go] = useRoute();
  const { checkpoint: atPosition, problem } =
    contextOf<{ checkpoint?: string; problem?: string }>(moment, 'workspace') ?? {};
  return (
    <div className="view checkpoints">
      <Loaded query={query}>
        {(all) => {
          const index = Math.max(
            all.findIndex(({ id }) => id === (route.checkpoint ?? atPosition)),
            0,
          );
          const shown = all[index];
          if (!shown) {
            return (
              <Empty title="No checkpoints">
                {problem ?? 'One is taken before the agent’s first change. Old ones are pruned.'}
              </Empty>
            );
          }
          return (
            <>
              <header>
                <h2>Checkpoints</h2>
              </header>
              <ol className="card" aria-label="Checkpoints">
                {all.map(({ id, at, label }) => (
                  <li key={id}>
                    <button
                      type="button"
                      aria-current={id === shown.id}
                      onClick={() => go({ checkpoint: id })}
                    >
                      <Badge tone="accent">{id}</Badge>
                      <span className="text grow">{label}</span>
                      <span className="faint">{clock(at)}</span>
                    </button>
                  </li>
                ))}
              </ol>
              <Changes session={session.id} checkpoint={shown} next={all[index + 1]?.id} />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

interface ChangesProps {
  session: string;
  checkpoint: DescribedCheckpoint;
  next?: string;
}

function Changes({ session, checkpoint: { id, skipped }, next }: ChangesProps) {
  const everyMs = next === undefined ? REFRESH_MS : undefined;
  const query = useAsk('checkpointDiff', { session, from: id, to: next }, { live: false, everyMs });
  return (
    <>
      <h3>
        Changes from {id} to {next ?? 'the present'}
      </h3>
      <Loaded query={query}>
        {({ files, omitted }) => (
          <>
            {files.length === 0 && <p className="faint">No file changed.</p>}
            {files.map((file, index) => (
              <FileChange key={`${id} ${file.path}`} file={file} open={index < OPEN_FILES} />
            ))}
            {omitted > 0 && <p className="faint">{omitted.toLocaleString()} more files changed.</p>}
          </>
        )}
      </Loaded>
      {skipped.length > 0 && (
        <p className="faint">
          Skipped: {skipped.map(({ path, reason }) => `${path} (${reason})`).join(', ')}.
        </p>
      )}
      <p className="faint">
        To restore it: <code>{`steersman rollback ${session} ${id}`}</code>
      </p>
    </>
  );
}

function FileChange({ file: { path, status, lines, note }, open }: { file: FileDiff; open: boolean }) {
  return (
    <details className="card" open={open}>
      <summary>
        <code>{path}</code> <Badge tone={STATUS_TONES[status]}>{status}</Badge>{' '}
        <span className="faint">{note}</span>
      </summary>
      <pre>
        {[...lines.entries()].map(([number, line]) => (
          <span key={number} data-tone={LINE_TONES[line.charAt(0)]}>
            {line}
          </span>
        ))}
      </pre>
    </details>
  );
}
