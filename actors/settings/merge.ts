import { InvalidInput, type Problem } from '../../machines/settings/parse.ts';
import { parseSettings, type Settings } from '../../machines/settings/settings.ts';
import { InvalidSettingsFile, isValues, type Layer, type Values } from './layer.ts';

/** Lays each layer over those before it, and checks the result. A problem is traced to the file that caused it. */
export function settingsFrom(layers: Layer[]): Settings {
  // Settings that are no object at all get the schema's own message.
  for (const { values } of layers) if (!isValues(values)) parseSettings(values);
  const merged = layers.reduce<Values>((under, { values }) => overlay(under, values), {});
  try {
    return parseSettings(merged);
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    const lines = error.problems.flatMap((problem) => trace(problem, layers, merged));
    throw lines.length > 0 ? new InvalidSettingsFile(lines.join('\n')) : error;
  }
}

/** Groups merge by key, and lists of gates or rules by id. Anything else is replaced. */
function overlay(under: Values, over: Values): Values {
  const laid = Object.entries(over).map(([key, value]) => {
    const earlier = under[key];
    if (isValues(earlier) && isValues(value)) return [key, overlay(earlier, value)];
    if (!Array.isArray(earlier) || !Array.isArray(value)) return [key, value ?? earlier];
    const ids = new Set(value.map((item) => item?.id));
    return [key, [...earlier.filter((item) => item?.id !== undefined && !ids.has(item.id)), ...value]];
  });
  return { ...under, ...Object.fromEntries(laid) };
}

function trace({ path, message }: Problem, layers: Layer[], merged: Values): string[] {
  const [key = '', inner, ...rest] = path;
  const has = (name: PropertyKey) => layers.findLast(({ values }) => Object.hasOwn(values, name));
  const line = (layer: Layer | undefined, own = path, at = own) =>
    layer?.place ? [`${layer.place(at)}: ${own.join('.')}: ${message}`] : [];

  // Only strict mode finds fault with a key that nobody wrote.
  if (!has(key)) return line(has('mode'), path, ['mode']);
  const item = inner === undefined ? undefined : (merged[String(key)] as Values)[String(inner)];
  for (const layer of item === undefined ? [] : layers.toReversed()) {
    const found = Object.entries(layer.values[String(key)] ?? {}).find(
      ([name, value]) => value === item && (typeof inner === 'number' || name === inner),
    );
    if (found) return line(layer, [key, found[0], ...rest]);
  }
  return line(has(key));
}
