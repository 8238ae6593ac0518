interface Props {
  label: string;
  tabs: { id: string; title: string }[];
  selected?: string;
  onSelect(id: string): void;
}

/** Each tab is a stop for the Tab key, since the arrow keys step through time. */
export function Tabs({ label, tabs, selected, onSelect }: Props) {
  return (
    <div className="tabs" role="tablist" aria-label={label}>
      {tabs.map(({ id, title }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === selected}
          onClick={() => onSelect(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
