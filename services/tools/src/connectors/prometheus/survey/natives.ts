import { classicName, isReadByCatalogue, technologyOfMetric } from '@inquest/catalogue';
import { selector } from '../promql/selector';
import type { Source } from '../source';
import { familiesOf, MAX_FAMILIES } from './families';

const FLOAT = /_(total|count|sum|bucket|info)$/;

/** Those that would be read, and whose type neither the server nor the catalogue gives. */
function doubtfulAmong(names: string[], types: ReadonlyMap<string, string>): string[] {
  const undeclared = names.filter((name) => (types.get(name) ?? 'unknown') === 'unknown' && !FLOAT.test(name));
  const timed = undeclared.filter((name) => isReadByCatalogue(`${classicName(name)}_count`));
  const unknown = undeclared.filter((name) => !technologyOfMetric(classicName(name)));
  const others = familiesOf(unknown, types, true).map(({ name }) => name);
  return [...new Set([...timed, ...others.slice(0, MAX_FAMILIES)])];
}

/** The metrics that are native histograms. One that was pushed has no metadata, and only its samples show it. */
export async function findNatives(
  { api, period }: Source,
  names: string[],
  types: ReadonlyMap<string, string>,
  matchers: string[],
): Promise<Set<string>> {
  const all = new Set(names);
  const histograms = names.filter((name) => types.get(name) === 'histogram');
  const declared = histograms.filter((name) => !all.has(`${name}_count`));
  // Beside a classic histogram, its bare name may be a native copy, or quantiles as Micrometer gives them.
  const besideClassic = histograms.filter((name) => all.has(`${name}_count`));
  const doubtful = api.isStrict ? [] : [...besideClassic, ...doubtfulAmong(names, types)];
  if (!doubtful.length) return new Set(declared);
  // Every server can evaluate this: `count` takes histograms, and `max` leaves them out.
  const series = selector(doubtful, matchers);
  const query = `count by (__name__) (${series}) unless on (__name__) max by (__name__) (${series})`;
  const found = (await api.orGap(api.probe(query, Math.min(period.noticedAt, period.to)))) ?? [];
  return new Set([...declared, ...found.flatMap(({ labels }) => labels.__name__ ?? [])]);
}
