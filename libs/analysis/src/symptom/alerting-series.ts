import { metricsIn, technologyOfMetric } from '@inquest/catalogue';
import type { Entity, Labels } from '@inquest/contracts';
import type { Measure } from '../metrics/measures';
import type { Signal } from '../metrics/signals';
import type { AlertContext } from '../alert-context';
import { type Entities } from '../topology/entities';
import { compareEntities } from '../topology/places';
import type { Party } from '../topology/subject';

/**
 * What an alert is about, according to the series behind it. This takes priority over the alert's name and its job's
 * name.
 */
export interface AlertingSeries {
  party?: Party;
  topic?: 'requests' | 'state';
  complaint?: 'latency' | 'errors';
  /** Whether the expression reads one of these metrics, and the alert is about this series. */
  isOn: (metrics: string[], measure: Measure) => boolean;
}

const OF_REQUESTS = ['requests', 'errors', 'latency'];
const TIMES_REQUESTS = /histogram_(quantile|avg)|_sum\b.*\/.*_count\b|quantile=/s;
const COUNTS_REQUESTS = /(http|grpc|rpc|request|response)\w*_(total|count|bucket|sum)$/;

const baseOf = (metric: string): string => metric.replace(/(_(bucket|sum|count))?(:\w+)?$/, '');

function agrees({ series, spec, technology }: Measure, about: Labels): boolean {
  // On an alert about a pod or a pool, `service` may be the exporter's or the pool's. The target's labels are sure.
  const own = [
    'cluster',
    'namespace',
    'pod',
    'node',
    ...(spec.by ?? []),
    ...(technology.entity.ofPod ? [] : ['job', 'instance']),
  ];
  const shared = spec.calls || technology.entity.ofPod ? own : [...own, 'service'];
  return shared.every((label) => !about[label] || (series.labels[label] ?? about[label]) === about[label]);
}

/** Of the series that agree with an alert, those whose pool, peer, slot or name it gives, if it gives any. */
function narrowed(measures: Measure[], about: Labels): { found: Measure[]; byPeer: boolean } {
  const values = new Set(Object.values(about));
  const names =
    (label: string) =>
    ({ series }: Measure) =>
      values.has(series.labels[label] ?? '');
  const ofPeer = measures.filter(names('server'));
  const named = measures.filter(names('entity'));
  return { found: ofPeer.length ? ofPeer : named.length ? named : measures, byPeer: ofPeer.length > 0 };
}

function partyOf(found: (Entity | undefined)[]): Party | undefined {
  const own = [...new Set(found.filter((entity) => entity !== undefined))].sort(compareEntities);
  return own.length ? { subject: own.length === 1 ? own[0] : undefined, own, name: own[0]?.name } : undefined;
}

export function alertingSeries(
  page: AlertContext | undefined,
  measures: Measure[],
  signals: Signal[],
  entities: Entities,
): AlertingSeries {
  const reads = page?.reads ?? [];
  const [first] = reads;
  if (!page || !first) return { isOn: () => false };
  const about = { ...first.labels, ...page.labels };
  const expression = page.terms[0]?.expanded ?? page.terms[0]?.expression ?? '';
  const checks = [...entities.checks.values()].filter(({ metrics }) =>
    new RegExp(`^(?:${metrics})`).test(first.metric),
  );
  const technology = technologyOfMetric(first.metric) ?? checks[0];
  const { found, byPeer } = narrowed(
    measures.filter((one) => (one.technology === technology || checks.includes(one.technology)) && agrees(one, about)),
    about,
  );
  const metrics = reads.map(({ metric }) => metric);
  const ofAlert = new Set(found);
  const isOn = (wanted: string[], measure: Measure): boolean =>
    ofAlert.has(measure) && wanted.some((metric) => metrics.includes(metric));

  const readers = found.filter(({ spec }) =>
    metricsIn(spec.query).some((metric) => baseOf(metric) === baseOf(first.metric)),
  );
  const isInFront = technology && ['probe', 'proxy', 'service'].includes(technology.entity.layer);
  const isOfRequests = page.situations.errorBudget
    ? true
    : found.length
      ? isInFront &&
        (readers.some(({ spec }) => OF_REQUESTS.includes(spec.role)) ||
          COUNTS_REQUESTS.test(first.metric) ||
          technology.entity.layer === 'probe')
      : COUNTS_REQUESTS.test(first.metric);
  const topic = isOfRequests ? 'requests' : found.length ? 'state' : undefined;
  const complaint = !isOfRequests
    ? undefined
    : page.situations.errorBudget
      ? 'errors'
      : TIMES_REQUESTS.test(expression)
        ? 'latency'
        : undefined;
  if (found.length) {
    // An alert on a proxy's or a mesh's view of one back end is about that back end.
    const whose = ({ owner, callee, spec, series }: Measure): Entity | undefined =>
      (byPeer && (owner?.kind === 'proxy' || spec.calls?.from) ? callee : owner) ??
      entities.reportedBy(series.labels)[0]?.entity;
    return { party: partyOf((readers.length ? readers : found).map(whose)), topic, complaint, isOn };
  }
  const named = entities.serviceIn(about);
  const having = signals
    .filter(({ series, client }) => !client && baseOf(series.name) === baseOf(first.metric))
    .map(({ entity }) => entity);
  const isLabelled = entities.serviceIn(page.labels) !== undefined;
  return { party: isLabelled ? undefined : partyOf(named ? entities.named(named) : having), topic, complaint, isOn };
}
