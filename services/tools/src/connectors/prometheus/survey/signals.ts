import {
  classicName,
  withClassicNames,
  type Conventions,
  metricsIn,
  WORKLOAD_LABELS,
  type SignalSpec,
  type Technology,
} from '@inquest/catalogue';
import type { Labels } from '@inquest/contracts';
import { writeMatcher } from '../promql/narrow';
import { duration, labelName } from '../promql/selector';
import { byWorkload, type Layout, type SignalQuery, type Template } from './signal-queries';
import type { Spelling } from './spelling';

/** The same endings as a convention's signals have. */
const ENDINGS: Partial<Record<SignalSpec['role'], string>> = {
  requests: 'rate',
  errors: 'error_ratio',
  latency: 'mean',
};

/** The labels that say whose a series is. */
function placeLabels({ entity }: Technology, { conventions, byReplica }: Layout): string[] {
  const pods = conventions.namesOf('pod', 'node');
  if (entity.ofPod)
    return [...conventions.namesOf('cluster', 'namespace'), ...pods, ...conventions.present(WORKLOAD_LABELS)];
  const isDetailed = byReplica || entity.layer !== 'service';
  return [...conventions.placeLabels(), ...(isDetailed ? [...pods, ...conventions.present(['instance'])] : [])];
}

/** How the pods of a workload combine: amounts add up, and of anything else the worst counts. */
function operatorOf({ role, per, quantile, bad }: SignalSpec): string {
  if (!per && (role === 'state' || quantile)) return bad === 'down' ? 'min' : 'max';
  return 'sum';
}

/** For each of the engine's own labels, the source's labels that may hold it. */
function meaningsOf({ entity }: Technology, { calls }: SignalSpec): Record<string, string[] | undefined> {
  const ofCall = calls && {
    server: calls.to,
    port: calls.port,
    system: calls.system,
    slot: calls.slot,
    client: calls.from,
  };
  return { entity: entity.namedBy, address: entity.address, ...ofCall };
}

function labelsOf(
  technology: Technology,
  spec: SignalSpec,
  stored: Labels,
  places: string[],
  conventions: Conventions,
): Labels {
  const raw = withClassicNames(stored);
  const meant: Labels = {};
  const taken = new Set<string>();
  for (const [meaning, names = []] of Object.entries(meaningsOf(technology, spec))) {
    const name = names.find((label) => raw[label] && raw[label] !== 'unknown');
    if (!name) continue;
    meant[meaning] = raw[name] ?? '';
    if (meaning !== 'entity') taken.add(name);
  }
  const { port, ...named } = meant;
  if (named.server && port && !named.server.includes(':')) named.server += `:${port}`;
  const pick = (labels: Labels, names: string[]): Labels =>
    Object.fromEntries(Object.entries(labels).filter(([label]) => names.includes(label)));
  const untaken = places.filter((label) => !taken.has(classicName(label)));
  const place = conventions.translate(pick(stored, untaken));
  return { ...pick(raw, [...(spec.by ?? []), ...(spec.clients ?? [])]), ...place, ...named };
}

/** The signals of a technology that a server with these metrics can give. `leastWindow` suits its slowest scrapes. */
export function signalsOf(technology: Technology, spelling: Spelling, layout: Layout, leastWindow = 0): SignalQuery[] {
  const { conventions, failure } = layout;
  const isRolledUp = technology.entity.ofPod && !layout.byReplica && conventions.present(['pod']).length > 0;
  const places = placeLabels(technology, layout);
  const templateOf = (spec: SignalSpec, extra: string[] = []): Template => {
    const own = [
      ...Object.values(meaningsOf(technology, spec)).flatMap((names) => names ?? []),
      ...(spec.by ?? []),
      ...(spec.clients ?? []),
    ];
    const labels = [...new Set([...places, ...conventions.spellingsOf(own)])];
    const by = labels.map(labelName).join(',');
    const shared = labels.filter((label) => !['pod', 'workload', ...conventions.namesOf('node')].includes(label));
    const query = spelling.rewrite(spec.query) ?? spec.query;
    const ofReplicas: Template = (matchers, { window }) =>
      query
        .replaceAll('$by', () => by)
        .replaceAll('$window', duration(Math.max(window, leastWindow)))
        .replace(/(,?)\$where/g, (_whole, comma: string) => {
          const all = [...extra, ...matchers].join(',');
          return all && comma + all;
        });
    return isRolledUp ? (...given) => byWorkload(operatorOf(spec), shared, ofReplicas(...given)) : ofReplicas;
  };

  return Object.entries(technology.signals).flatMap(([id, spec]): SignalQuery[] => {
    if (!spelling.rewrite(spec.query)) return [];
    const metric = metricsIn(spec.query).find((name) => spelling.metrics.has(name));
    const per = spec.per ? technology.signals[spec.per] : undefined;
    const usual = templateOf(spec);
    const isInRule = per && failure && spec.role === 'errors' && metricsIn(per.query).includes(failure.metric);
    const byRule = isInRule && templateOf(per, [writeMatcher(failure.matcher)]);
    const ending = spec.quantile ? `p${100 * spec.quantile}` : ENDINGS[spec.role];
    const base = metric ?? technology.id;
    return [
      {
        name: ending ? `${spec.role === 'requests' ? base : base.replace(/_(sum|count|bucket)$/, '')}:${ending}` : base,
        unit: spec.unit,
        value: byRule
          ? (...given) => `(${byRule(...given)} or ${usual(...given)})`
          : (...given) => (per ? `(${usual(...given)})` : usual(...given)),
        divisor: per && templateOf(per),
        share: spec.role === 'errors',
        costly: spec.quantile !== undefined,
        describe: (raw) => ({
          technology: technology.id,
          signal: id,
          labels: labelsOf(technology, spec, raw, isRolledUp ? [...places, 'workload'] : places, conventions),
        }),
      },
    ];
  });
}

/** The metrics that a technology's signals read, of those that the server has. */
export const metricsOf = ({ signals }: Technology, metrics: ReadonlySet<string>): string[] =>
  [...new Set(Object.values(signals).flatMap(({ query, quantile }) => (quantile ? [] : metricsIn(query))))].filter(
    (name) => metrics.has(name),
  );
