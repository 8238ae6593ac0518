interface Props {
  label: string;
  tabs: { id: string; title: string }[];
  selected?: string;
  /** The tab from which on they keep to the far end. */
  apartFrom?: string;
  onSelect(id: string): void;
}

/** Each tab is a stop for the Tab key, since the arrow keys step through time. */
export function Tabs({ label, tabs, selected, apartFrom, onSelect }: Props) {
  return (
    <div className="tabs" role="tablist" aria-label={label}>
      {tabs.map(({ id, title }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === selected}
          data-apart={id === apartFrom}
          onClick={() => onSelect(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
