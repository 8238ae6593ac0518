import { excerpt } from '../text/clip.ts';

export const byId = <Item extends { id: string }>(items: Item[], id: string) =>
  items.find((item) => item.id === id);

/** The list with `item` in place of the one with its id, or else at the end. */
export function upsert<Item extends { id: string }>(items: Item[], item: Item): Item[] {
  const index = items.findIndex(({ id }) => id === item.id);
  return index < 0 ? [...items, item] : items.with(index, item);
}

export const without = <Item extends { id: string }>(items: Item[], id: string) =>
  items.filter((item) => item.id !== id);

export const unique = <Item>(items: Item[]) => [...new Set(items)];

/** The first name that comes twice. */
export function repeated(names: string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}

/** The first few names, and how many more there are. */
export function listed(names: string[], limit = 8): string {
  const more = names.length > limit ? ` and ${names.length - limit} more` : '';
  return names.slice(0, limit).join(', ') + more;
}

/** The refusal of an id that names nothing. */
export function unknownId(what: string, id: string, known: { id: string }[]): string {
  const choices =
    known.length > 0
      ? `Use one of: ${listed(
          known.map((item) => item.id),
          20,
        )}.`
      : 'There is none yet.';
  return `Unknown ${what} "${excerpt(id)}". ${choices}`;
}
