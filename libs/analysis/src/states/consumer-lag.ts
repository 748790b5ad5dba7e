import type { Labels } from '@inquest/contracts';
import { best, groupBy, itemAt, type NonEmpty } from '../collections';
import type { MetricSeries } from '../series';
import { sentences } from '../wording';
import { amount, compound, textOf, type Worded } from '../words/phrase';
import { say } from './words/lag';
import { type Flow, flowText, growingSince, growthOnset, imbalanceOf } from './backlog';
import { around, matching, total, valueAt } from '../curves';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type StateInput } from './state-input';

/** A partition lags if it holds this share of what the worst one does. */
const LAGGING = 0.25;

const groupOf = (labels: Labels): string => labels.consumergroup ?? labels.group ?? '';

export function consumerLag({ page, at }: StateInput): Explanation | null {
  const { lag = [], written, consumed, members } = page.situations.consumerLag ?? {};
  const sizeOf = (series: MetricSeries): number => Math.max(0, valueAt(series, at) ?? 0);
  const sum = (all: MetricSeries[]): number => all.reduce((size, series) => size + sizeOf(series), 0);
  const subscriptions = groupBy(lag, ({ labels }) => JSON.stringify([labels.cluster, labels.topic, groupOf(labels)]));
  const partitions = best(subscriptions.values(), sum);
  const worst = partitions && best(partitions, sizeOf);
  if (!worst || !sum(partitions)) return null;
  const { labels } = worst;
  const topic = labels.topic ?? '';
  const group = groupOf(labels);
  const lagging = partitions.filter((series) => sizeOf(series) >= LAGGING * sizeOf(worst));
  const numbers = lagging.map((series) => series.labels.partition ?? '');
  const several = lagging.length === partitions.length ? 'consumers.all_partitions' : 'consumers.partitions';
  const where = say(lagging.length > 1 ? several : 'consumers.partition', { numbers, all: partitions.length });
  const onset = growthOnset(total(lagging), at);
  const behind = say('consumers.behind', { group, topic, where, size: amount(sum(lagging)) });
  const facts: NonEmpty<Fact> = [
    { text: compound(behind, growingSince(onset)), series: worst, since: onset, unit: 'count', now: sizeOf(worst) },
  ];

  const flowOf = (all: MetricSeries[] | undefined, what: Worded): Flow | undefined => {
    const own = matching(all, labels, 'cluster', 'topic', 'consumergroup', 'group').filter((series) =>
      numbers.includes(series.labels.partition ?? ''),
    );
    const flow = around(total(own), onset ?? -Infinity, at);
    if (Number.isNaN(flow.after)) return undefined;
    const series = matching(own, labels, 'partition')[0] ?? itemAt(own, 0);
    facts.push({ text: flowText(what, flow, 'per_second'), series, since: onset, unit: 'per_second' });
    return flow;
  };
  const imbalance = imbalanceOf(
    flowOf(written, say('consumers.writing')),
    flowOf(consumed, say('consumers.consumption')),
  );
  const [membership] = matching(members, labels, 'cluster', 'consumergroup', 'group');
  const had = membership && onset ? around(membership, onset, at).before : 0;
  const has = membership && valueAt(membership, at);
  if (has !== undefined && has < had) {
    const text = say('consumers.fewer', { had, has });
    facts.push({ text, series: membership, since: onset, unit: 'count', normal: had, now: has });
  }
  const reason = sentences(facts[0].text, say(`consumers.${imbalance}`), ...facts.slice(1).map(({ text }) => text));
  const step = imbalance === 'moreIn' ? 'consumers.find_producer' : 'consumers.check';
  const advice = [{ text: textOf(say(step, { group, topic, where })) }];
  return {
    entity: entityOf('queue', topic, labels, 'consumergroup', 'group', ...(lagging.length === 1 ? ['partition'] : [])),
    facts,
    cause: { code: 'consumer.lag', check: 'backlog', fault: 'lag', reason, advice, since: onset },
    edges: [{ from: group, to: topic, relation: 'consumes' }],
  };
}
