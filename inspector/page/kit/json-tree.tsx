import { useState } from 'react';

const MAX_CHILDREN = 200;

/** An object's fields, with nested ones folded. Those named in `marked` are highlighted. */
export function JsonTree({ value, marked }: { value: unknown; marked?: Set<string> }) {
  if (!isBranch(value)) return <Leaf value={value} />;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return (
    <ul className="json">
      {fields.slice(0, MAX_CHILDREN).map(([name, field]) => (
        <li key={name} data-changed={marked?.has(name)}>
          {isBranch(field) ? (
            <Branch name={name} value={field} />
          ) : (
            <>
              <span className="key">{name}</span> <Leaf value={field} />
            </>
          )}
        </li>
      ))}
      {fields.length > MAX_CHILDREN && <li className="faint">and {fields.length - MAX_CHILDREN} more</li>}
    </ul>
  );
}

function Branch({ name, value }: { name: string; value: object }) {
  const [open, setOpen] = useState(false);
  const size = Object.keys(value).length;
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span className="key">{name}</span>{' '}
        <span className="faint">{Array.isArray(value) ? `[${size}]` : `{${size}}`}</span>
      </summary>
      {open && <JsonTree value={value} />}
    </details>
  );
}

const Leaf = ({ value }: { value: unknown }) => (
  <span className="leaf" data-type={typeof value}>
    {typeof value === 'string' ? `"${value}"` : JSON.stringify(value)}
  </span>
);

const isBranch = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0;
