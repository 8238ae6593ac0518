import { Status } from './status.tsx';

/** Checks, each with its result and the reason. */
export function CheckList({ checks }: { checks: { id: string; status: string; detail: string }[] }) {
  return (
    <ul className="rows checks">
      {checks.map(({ id, status, detail }) => (
        <li key={id}>
          <div className="line">
            <code className="grow">{id}</code>
            <Status of={status} />
          </div>
          <p className="faint">{detail}</p>
        </li>
      ))}
    </ul>
  );
}
