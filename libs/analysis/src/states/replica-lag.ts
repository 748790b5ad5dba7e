import type { Unit } from '@inquest/contracts';
import { best } from '../collections';
import type { MetricSeries } from '../series';
import { sentences } from '../wording';
import { amount, compound, textOf, type Worded } from '../words/phrase';
import { say } from './words/lag';
import { type Flow, flowText, growingSince, growthOnset, type Imbalance, imbalanceOf } from './backlog';
import { around, between, matching, slopeOf, valueAt } from '../curves';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type StateInput } from './state-input';
import { hostOf } from '@inquest/catalogue';

/** Where the primary reports on its replicas, these name them. */
const REPLICA_LABELS = ['application_name', 'client_addr', 'slave_ip', 'name'];
/** A sibling keeps up if it is behind by under this share of what the worst is. */
const KEEPING_UP = 0.25;

function replicaOf({ labels }: MetricSeries): string {
  const reported = REPLICA_LABELS.map((label) => labels[label]).find((name) => name && name !== 'walreceiver');
  // An exporter beside the database has its pod's name. One apart from it gives the database's address.
  const sidecar = labels.pod && !labels.pod.includes('exporter') ? labels.pod : undefined;
  return reported ?? sidecar ?? hostOf(labels.instance ?? labels.server ?? '');
}

export function replicaLag({ page, at }: StateInput): Explanation | null {
  const { lag = [], written = [], rowsWritten = [], applied, running } = page.situations.replicaLag ?? {};
  const sizeOf = (series: MetricSeries): number => valueAt(series, at) ?? 0;
  const worst = best(matching(lag, page.labels, 'instance', 'pod', ...REPLICA_LABELS), sizeOf);
  if (!worst || sizeOf(worst) <= 0) return null;
  const { labels } = worst;
  const name = replicaOf(worst);
  const unit: Unit = /bytes|lsn/.test(worst.name) ? 'bytes' : 'seconds';
  const onset = growthOnset(worst, at);
  const size = amount(sizeOf(worst), unit);
  const writer = matching(written, labels, 'instance')[0] ?? best(written, sizeOf);
  const primary =
    labels.master_host ?? labels.source_host ?? (writer?.labels.instance && hostOf(writer.labels.instance));
  // A primary reports a lag of zero for itself.
  const siblings = lag.filter(
    (series) => series !== worst && ![replicaOf(series), hostOf(series.labels.instance ?? '')].includes(primary ?? ''),
  );
  const keepsUp = (series: MetricSeries): boolean => sizeOf(series) < KEEPING_UP * sizeOf(worst);
  const keeping = siblings.filter(keepsUp).map(replicaOf);
  const lagging = siblings.filter((series) => !keepsUp(series)).map(replicaOf);
  const text = compound(
    say('replica.behind', { name, size }),
    growingSince(onset),
    keeping.some(Boolean) && say('replica.not_behind', { names: keeping }),
    lagging.some(Boolean) && say('replica.also_behind', { names: lagging }),
  );
  const facts: Fact[] = [{ text, series: worst, since: onset, unit, now: sizeOf(worst) }];

  const flowOf = (series: MetricSeries | undefined, what: Worded, flowUnit: Unit): Flow | undefined => {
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
    ? flowOf(writer, say('replica.writing'), 'bytes_per_second')
    : flowOf(rowsWritten[0], say('replica.writing_rows'), 'per_second');
  const out = flowOf(matching(applied, labels, 'instance')[0], say('replica.applying'), 'bytes_per_second');
  let imbalance: Imbalance | 'idle' = imbalanceOf(into, out);
  // With no measure of what is applied: a lag that grows under the same writes means that less is.
  const isGrowing = onset !== null && slopeOf(between(worst, onset - 1, at)) > 0;
  if (!out && into && imbalance === 'neither' && isGrowing) imbalance = 'lessOut';
  const writes = writer ?? rowsWritten[0];
  if (into && writes && onset !== null && valueAt(writes, at) === 0 && worst.name.startsWith('pg_replication_lag'))
    imbalance = 'idle';
  const [thread] = matching(running, labels, 'instance');
  if (thread && valueAt(thread, at) === 0) {
    facts.push({ series: thread, text: say('replica.thread_stopped') });
  }
  const reason = sentences(text, say(`replica.${imbalance}`), ...facts.slice(1).map((fact) => fact.text));
  const step = imbalance === 'moreIn' ? 'find_writer' : imbalance === 'idle' ? 'check_writers' : 'check_replay';
  const advice = [{ text: textOf(say(`replica.${step}`, { name })) }];
  return {
    entity: entityOf('database', name, labels, 'namespace', 'instance'),
    facts,
    cause: { code: 'replica.lag', check: 'backlog', fault: 'lag', reason, advice, since: onset },
    edges: primary && primary !== name ? [{ from: name, to: primary, relation: 'replicates' }] : [],
  };
}
