import type { UseQueryResult } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

/** Shows a query's answer once it has come, or else its error. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} /> : <Loading />;
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </div>
  );
}

export const Loading = () => (
  <div className="empty loading" role="status">
    Loading…
  </div>
);

export function Failure({ error }: { error: Error }) {
  return (
    <div className="empty" role="alert" data-tone="bad">
      <TriangleAlert size={22} aria-hidden />
      <h2>This could not be shown</h2>
      <p>{error.message}</p>
    </div>
  );
}

/** Says how far the server has read, while an answer is still partial. */
export function Reading({ upTo, of }: { upTo: number; of: number }) {
  return (
    <p className="reading" role="status">
      Reading the journal <progress value={upTo} max={of} />
    </p>
  );
}
