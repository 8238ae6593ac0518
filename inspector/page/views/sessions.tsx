import { useState } from 'react';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import { useAsk, useRoute } from '../data/hooks.ts';
import { hrefOf } from '../data/route.ts';
import { Badge, type Tone } from '../kit/badge.tsx';
import { dateAndTime, projectOf } from '../kit/format.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import type { View, ViewProps } from '../view.ts';

export const sessions: View = {
  id: 'sessions',
  title: 'Sessions',
  Component: Sessions,
  acrossSessions: true,
};

const STATE_TONES: Record<string, Tone> = {
  off: 'neutral',
  awaitingHuman: 'warn',
  latched: 'warn',
  broken: 'bad',
  damaged: 'bad',
};

function Sessions({ session: open }: ViewProps) {
  const query = useAsk('sessions', {}, { everyMs: 1000 });
  const [search, setSearch] = useState('');
  const matches = ({ id, workspace, host, mode, state }: SessionRecord) =>
    `${id} ${workspace} ${host} ${mode} ${state}`.toLowerCase().includes(search.trim().toLowerCase());
  return (
    <div className="view">
      <header>
        <h2>Sessions</h2>
        <label className="field">
          <input
            type="search"
            aria-label="Search sessions"
            placeholder="Search sessions"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        </label>
      </header>
      <Loaded query={query}>
        {(records) =>
          records.some(matches) ? (
            <table className="table">
              <thead>
                <tr>
                  {['Project', 'Session', 'Host', 'Mode', 'State'].map((name) => (
                    <th key={name}>{name}</th>
                  ))}
                  {['Refusals', 'Events', 'Last active'].map((name) => (
                    <th key={name} className="number">
                      {name}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {records.filter(matches).map((record) => (
                  <SessionRow key={record.id} record={record} isOpen={record.id === open.id} />
                ))}
              </tbody>
            </table>
          ) : (
            <Empty title="No session matches" />
          )
        }
      </Loaded>
    </div>
  );
}

function SessionRow({ record, isOpen }: { record: SessionRecord; isOpen: boolean }) {
  const [route, go] = useRoute();
  const cleared = Object.fromEntries(Object.keys(route).map((key) => [key, undefined]));
  return (
    <tr aria-current={isOpen}>
      <td>
        <a
          className="row-link"
          href={hrefOf({ session: record.id })}
          title={record.workspace}
          onClick={(event) => {
            if (event.ctrlKey || event.metaKey) return;
            event.preventDefault();
            go({ ...cleared, session: record.id });
          }}
        >
          {projectOf(record.workspace) || 'unknown'}
        </a>
      </td>
      <td>
        <code>{record.id}</code>{' '}
        {record.parent && <Badge title={`Started by ${record.parent}`}>subagent</Badge>}
      </td>
      <td>{record.host}</td>
      <td>{record.mode}</td>
      <td>
        <Badge tone={STATE_TONES[record.state] ?? 'accent'}>{record.state}</Badge>{' '}
        {record.unverified && <Badge tone="warn">unverified</Badge>}
      </td>
      <td className="number">{record.refusals > 0 ? <Badge tone="bad">{record.refusals}</Badge> : 0}</td>
      <td className="number">{record.head.seq.toLocaleString()}</td>
      <td className="number faint">{dateAndTime(record.updatedAt)}</td>
    </tr>
  );
}
