import type { MetricSeries } from '../series';
import { formatValue } from '../units';
import { MINUTE } from '../window';
import { amount, moment } from '../words/phrase';
import { say } from './words/crashes';
import { latest, ofContainer } from './containers';
import { firstSample, lastSample, matching } from '../curves';
import type { Fact } from '../causes/fact';
import type { StateInput } from './state-input';
import type { SituationSeries } from '../alert-context';

/** A rollout that was older than this at the first restart is not blamed for it. */
const RECENT_ROLLOUT = 60 * MINUTE;

type RolloutEvidence = Omit<Fact, 'text' | 'since'> & { since: number; what: string[] };

/** What differs between the crashing pod and the pods that came before it. */
function differences(
  { images, limits }: SituationSeries<'crashLoop'>,
  crashing: MetricSeries,
  rolledOut: number,
): string[] {
  const changed = (all: MetricSeries[] | undefined, show: (series: MetricSeries) => string | undefined): string[] => {
    const own = ofContainer(all, crashing);
    const old = own.findLast(({ times }) => firstSample(times) < rolledOut);
    const current = latest(own, crashing.labels.pod);
    return old && current && show(old) !== show(current) ? [`${show(old)} → ${show(current)}`] : [];
  };
  return [
    ...changed(images, ({ labels }) => labels.image),
    ...changed(limits, ({ values }) => `limits.memory ${formatValue(lastSample(values), 'bytes')}`),
  ];
}

/** The surest first: the ReplicaSet's own date, a change that was recorded, and a pod unlike those before it. */
function rolloutEvidenceOf(
  { page, input }: StateInput,
  crashing: MetricSeries,
  owner: { name: string; set?: string },
): RolloutEvidence[] {
  const { rollouts, images, owners } = page.situations.crashLoop ?? {};
  const { labels } = crashing;
  const created = matching(rollouts, labels, 'cluster', 'namespace')
    .filter((series) => series.labels.replicaset === owner.set)
    .map((series): RolloutEvidence => ({
      series,
      since: lastSample(series.values) * 1000,
      what: [`ReplicaSet ${owner.set}`],
    }));
  const recorded = input.telemetry.flatMap(({ changes = [] }, source) =>
    changes
      .filter(({ service }) => service === owner.name)
      .map(({ time, description }): RolloutEvidence => ({
        kind: 'change',
        source,
        since: Date.parse(time),
        what: [description],
      })),
  );
  const newcomer = (all: MetricSeries[], label: string): RolloutEvidence[] => {
    const series = latest(all, labels.pod);
    const isNew =
      series &&
      all.some(
        (one) => one.labels[label] !== series.labels[label] && firstSample(one.times) < firstSample(series.times),
      );
    return isNew
      ? [{ series, since: firstSample(series.times), what: label === 'image' ? [] : [`ReplicaSet ${owner.set}`] }]
      : [];
  };
  return [
    ...created,
    ...recorded.sort((a, b) => b.since - a.since),
    ...newcomer(ofContainer(images, crashing), 'image'),
    ...newcomer(matching(owners, labels, 'cluster', 'namespace'), 'owner_name'),
  ];
}

/** `restart.time` is that of the first restart, or the earliest moment by which there had been one. */
export function rolloutFact(
  stateInput: StateInput,
  crashing: MetricSeries,
  owner: { name: string; set?: string },
  restart: { time: number; isFirst: boolean },
): Fact | undefined {
  const rollout = rolloutEvidenceOf(stateInput, crashing, owner).find(
    ({ since }) => since <= restart.time && restart.time - since <= RECENT_ROLLOUT,
  );
  if (!rollout) return undefined;
  const { what, ...fact } = rollout;
  const details = [...what, ...differences(stateInput.page.situations.crashLoop ?? {}, crashing, fact.since)];
  const lead = amount((restart.time - fact.since) / 1000, 'seconds');
  const text = say(restart.isFirst ? 'crash.rollout' : 'crash.rollout_within', {
    time: moment(fact.since),
    details,
    lead,
  });
  return { ...fact, text };
}
