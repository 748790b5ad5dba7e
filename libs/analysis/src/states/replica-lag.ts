import type { LocalText, Unit } from '@inquest/contracts';
import { best } from '../collections';
import type { MetricSeries } from '../telemetry';
import { formatValue } from '../units';
import { listed, sentences } from '../wording';
import { type Flow, flowText, growingSince, growthOnset, type Imbalance, imbalanceOf } from './backlog';
import { around, between, matching, slopeOf, valueAt } from './curves';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type Inquiry } from './inquiry';
import { hostOf } from '@inquest/catalogue';

/** Where the primary reports on its replicas, these name them. */
const REPLICA_LABELS = ['application_name', 'client_addr', 'slave_ip', 'name'];
/** A sibling keeps up if it is behind by under this share of what the worst is. */
const KEEPING_UP = 0.25;

const VERDICTS: Record<Imbalance | 'idle', LocalText> = {
  moreIn: { en: 'More is being written than it can apply.', zh: '写入量增加，超出了它的回放能力。' },
  lessOut: { en: 'Less is being applied, and no more is being written.', zh: '回放量减少了，写入量并没有增加。' },
  both: { en: 'More is being written, and less is being applied.', zh: '写入量增加，同时回放量减少。' },
  neither: {
    en: 'The data does not show whether more is written or less applied.',
    zh: '从数据中看不出是写入增加还是回放减少。',
  },
  idle: {
    en: 'Nothing is being written, so the lag only measures the time since the last write.',
    zh: '目前没有任何写入，因此该延迟只反映距上次写入的时间。',
  },
};

function replicaOf({ labels }: MetricSeries): string {
  const reported = REPLICA_LABELS.map((label) => labels[label]).find((name) => name && name !== 'walreceiver');
  // An exporter beside the database has its pod's name. One apart from it gives the database's address.
  const sidecar = labels.pod && !labels.pod.includes('exporter') ? labels.pod : undefined;
  return reported ?? sidecar ?? hostOf(labels.instance ?? labels.server ?? '');
}

export function replicaLag({ page, at }: Inquiry): Explanation | null {
  const { lag = [], written = [], rowsWritten = [], applied, running } = page.situations.replicaLag ?? {};
  const sizeOf = (series: MetricSeries): number => valueAt(series, at) ?? 0;
  const worst = best(matching(lag, page.labels, 'instance', 'pod', ...REPLICA_LABELS), sizeOf);
  if (!worst || sizeOf(worst) <= 0) return null;
  const { labels } = worst;
  const name = replicaOf(worst);
  const unit: Unit = /bytes|lsn/.test(worst.name) ? 'bytes' : 'seconds';
  const onset = growthOnset(worst, at);
  const size = formatValue(sizeOf(worst), unit);
  const writer = matching(written, labels, 'instance')[0] ?? best(written, sizeOf);
  const primary =
    labels.master_host ?? labels.source_host ?? (writer?.labels.instance && hostOf(writer.labels.instance));
  // A primary reports a lag of zero for itself.
  const siblings = lag.filter(
    (series) => series !== worst && ![replicaOf(series), hostOf(series.labels.instance ?? '')].includes(primary ?? ''),
  );
  const [keeping, lagging] = [true, false].map((keeps) =>
    listed(siblings.filter((series) => sizeOf(series) < KEEPING_UP * sizeOf(worst) === keeps).map(replicaOf)),
  ) as [LocalText, LocalText];
  const text = sentences(
    { en: `The replica ${name} is ${size} behind.`, zh: `副本 ${name} 落后 ${size}。` },
    growingSince(onset),
    !!keeping.en && { en: `Not behind: ${keeping.en}.`, zh: `未落后的有：${keeping.zh}。` },
    !!lagging.en && { en: `Also behind: ${lagging.en}.`, zh: `同样落后的有：${lagging.zh}。` },
  );
  const facts: Fact[] = [{ text, series: worst, since: onset, unit, now: sizeOf(worst) }];

  const flowOf = (series: MetricSeries | undefined, what: LocalText, flowUnit: Unit): Flow | undefined => {
    const flow = series && around(series, onset ?? -Infinity, at);
    if (!flow || Number.isNaN(flow.after)) return undefined;
    facts.push({
      text: flowText(what, flow, flowUnit),
      series,
      since: onset,
      unit: flowUnit,
      normal: flow.before,
      now: flow.after,
    });
    return flow;
  };
  const into = writer
    ? flowOf(writer, { en: 'Writing on the primary', zh: '主库的写入速率' }, 'bytes_per_second')
    : flowOf(rowsWritten[0], { en: 'Writing of rows on the primary', zh: '主库的行写入速率' }, 'per_second');
  const out = flowOf(
    matching(applied, labels, 'instance')[0],
    { en: 'Applying on the replica', zh: '副本的回放速率' },
    'bytes_per_second',
  );
  let imbalance: Imbalance | 'idle' = imbalanceOf(into, out);
  // With no measure of what is applied: a lag that grows under the same writes means that less is.
  const isGrowing = onset !== null && slopeOf(between(worst, onset - 1, at)) > 0;
  if (!out && into && imbalance === 'neither' && isGrowing) imbalance = 'lessOut';
  if (
    into &&
    onset !== null &&
    valueAt((writer ?? rowsWritten[0])!, at) === 0 &&
    worst.name.startsWith('pg_replication_lag')
  )
    imbalance = 'idle';
  const [thread] = matching(running, labels, 'instance');
  if (thread && valueAt(thread, at) === 0) {
    facts.push({ series: thread, text: { en: 'Its SQL thread has stopped.', zh: '它的 SQL 线程已停止。' } });
  }
  const reason = sentences(text, VERDICTS[imbalance], ...facts.slice(1).map((fact) => fact.text));
  const step = {
    moreIn: {
      en: 'Find the job or query that writes so much on the primary.',
      zh: '查明主库上是哪个任务或查询在大量写入。',
    },
    idle: {
      en: 'Check whether the writers of the primary ought to be idle.',
      zh: '确认主库的写入方是否本应处于空闲状态。',
    },
    other: {
      en: `Look on ${name} for a long query that blocks replay, a slow disk or a broken link.`,
      zh: `检查 ${name} 上是否有阻塞回放的长查询、磁盘变慢或复制连接中断。`,
    },
  };
  const advice = [{ text: imbalance === 'moreIn' || imbalance === 'idle' ? step[imbalance] : step.other }];
  return {
    entity: entityOf('database', name, labels, 'namespace', 'instance'),
    facts,
    cause: { code: 'replica.lag', check: 'backlog', fault: 'lag', reason, advice, since: onset },
    edges: primary && primary !== name ? [{ from: name, to: primary, relation: 'replicates' }] : [],
  };
}
