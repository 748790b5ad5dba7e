import type { Labels, LocalText } from '@inquest/contracts';
import { best, groupBy } from '../collections';
import type { MetricSeries } from '../telemetry';
import { formatValue } from '../units';
import { listed, sentences } from '../wording';
import { type Flow, flowText, growingSince, growthOnset, type Imbalance, imbalanceOf } from './backlog';
import { around, matching, total, valueAt } from './curves';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type Inquiry } from './inquiry';

/** A partition lags if it holds this share of what the worst one does. */
const LAGGING = 0.25;

const groupOf = (labels: Labels): string => labels.consumergroup ?? labels.group ?? '';

const VERDICTS: Record<Imbalance, LocalText> = {
  moreIn: { en: 'More is being written, and the consumers have not slowed.', zh: '写入量增加了，消费者并没有变慢。' },
  lessOut: { en: 'Less is being consumed, and no more is being written.', zh: '消费量减少了，写入量并没有增加。' },
  both: { en: 'More is being written, and less is being consumed.', zh: '写入量增加，同时消费量减少。' },
  neither: { en: 'The data shows no change in writing or consuming.', zh: '数据中看不出写入或消费有变化。' },
};

function adviceFor(imbalance: Imbalance, group: string, topic: string, where: LocalText): LocalText {
  return imbalance === 'moreIn'
    ? {
        en: `Find which producer writes more to ${topic}, or add consumers to ${group}.`,
        zh: `查明是哪个生产者在向 ${topic} 加大写入，或为 ${group} 增加消费者。`,
      }
    : {
        en: `Check the consumers of ${group} on ${where.en} for errors, a message that they cannot handle, or a rebalance.`,
        zh: `检查 ${group} 在${where.zh}上的消费者是否报错、遇到无法处理的消息或正在再均衡。`,
      };
}

export function consumerLag({ page, at }: Inquiry): Explanation | null {
  const { lag = [], written, consumed, members } = page.situations.consumerLag ?? {};
  const sizeOf = (series: MetricSeries): number => Math.max(0, valueAt(series, at) ?? 0);
  const sum = (all: MetricSeries[]): number => all.reduce((size, series) => size + sizeOf(series), 0);
  const subscriptions = groupBy(lag, ({ labels }) => JSON.stringify([labels.cluster, labels.topic, groupOf(labels)]));
  const partitions = best(subscriptions.values(), sum);
  if (!partitions || !sum(partitions)) return null;
  const worst = best(partitions, sizeOf)!;
  const { labels } = worst;
  const [topic = '', group] = [labels.topic, groupOf(labels)];
  const lagging = partitions.filter((series) => sizeOf(series) >= LAGGING * sizeOf(worst));
  const numbers = lagging.map((series) => series.labels.partition ?? '');
  const names = listed(numbers);
  const where =
    lagging.length === partitions.length && lagging.length > 1
      ? { en: `all ${partitions.length} partitions`, zh: `全部 ${partitions.length} 个分区` }
      : {
          en: `partition${lagging.length > 1 ? 's' : ''} ${names.en} (of ${partitions.length})`,
          zh: `分区 ${names.zh}（共 ${partitions.length} 个）`,
        };
  const onset = growthOnset(total(lagging), at);
  const size = formatValue(sum(lagging), 'count');
  const behind = {
    en: `${group} is ${size} messages behind on ${topic}, in ${where.en}.`,
    zh: `${group} 在 ${topic} 上积压了 ${size} 条消息，位于${where.zh}。`,
  };
  const facts: Fact[] = [
    { text: sentences(behind, growingSince(onset)), series: worst, since: onset, unit: 'count', now: sizeOf(worst) },
  ];

  const flowOf = (all: MetricSeries[] | undefined, what: LocalText): Flow | undefined => {
    const own = matching(all, labels, 'cluster', 'topic', 'consumergroup', 'group').filter((series) =>
      numbers.includes(series.labels.partition ?? ''),
    );
    const flow = around(total(own), onset ?? -Infinity, at);
    if (Number.isNaN(flow.after)) return undefined;
    const series = matching(own, labels, 'partition')[0] ?? own[0]!;
    facts.push({ text: flowText(what, flow, 'per_second'), series, since: onset, unit: 'per_second' });
    return flow;
  };
  const imbalance = imbalanceOf(
    flowOf(written, { en: 'Writing there', zh: '其写入速率' }),
    flowOf(consumed, { en: 'Consumption there', zh: '其消费速率' }),
  );
  const [membership] = matching(members, labels, 'cluster', 'consumergroup', 'group');
  const [had, has] = membership && onset ? [around(membership, onset, at).before, valueAt(membership, at)!] : [0, 0];
  if (has < had) {
    const text = {
      en: `The group went from ${had} members to ${has}.`,
      zh: `消费组的成员从 ${had} 个减少到 ${has} 个。`,
    };
    facts.push({ text, series: membership!, since: onset, unit: 'count', normal: had, now: has });
  }
  const reason = sentences(facts[0]!.text, VERDICTS[imbalance], ...facts.slice(1).map(({ text }) => text));
  const advice = [{ text: adviceFor(imbalance, group, topic, where) }];
  return {
    entity: entityOf('queue', topic, labels, 'consumergroup', 'group', ...(lagging.length === 1 ? ['partition'] : [])),
    facts,
    cause: { code: 'consumer.lag', check: 'backlog', fault: 'lag', reason, advice, since: onset },
    edges: [{ from: group, to: topic, relation: 'consumes' }],
  };
}
