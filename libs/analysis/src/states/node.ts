import type { Labels } from '@inquest/contracts';
import { best, groupBy, type NonEmpty } from '../collections';
import type { MetricSeries } from '../series';
import { MINUTE } from '../window';
import { sentences } from '../wording';
import { compound, moment, textOf } from '../words/phrase';
import { say } from './words/outages';
import { between, firstSample, lastSample, matching, streakNear } from '../curves';
import { command } from '../causes/command';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type StateInput } from './state-input';
import { downTargets } from './target-down';
import { hostOf, WORKLOAD_LABELS, workloadOf } from '@inquest/catalogue';

/** Kubernetes notices a silent node within a minute, and pods take some minutes to run again once it is back. */
const SLACK = 5 * MINUTE;

/**
 * How these labels relate to the node. `direct` means that they name the node, or a pod or address on it. `workload`
 * means that they name a workload that runs there, whose trouble may have other causes.
 */
function relationToNode(labels: Labels, node: Labels, pods: MetricSeries[]): 'direct' | 'workload' | null {
  if (labels.cluster && node.cluster && labels.cluster !== node.cluster) return null;
  if (labels.node === node.node) return 'direct';
  const near = matching(pods, labels, 'namespace').map((series) => series.labels);
  const runs = (name: string | undefined): boolean => near.some(({ pod }) => pod && workloadOf(pod) === name);
  // On an alert about a workload, `pod` and `instance` are those of the exporter.
  const workload = WORKLOAD_LABELS.map((label) => labels[label]).find(Boolean);
  if (workload) return runs(workload) ? 'workload' : null;
  if (labels.pod && near.some(({ pod }) => pod === labels.pod)) return 'direct';
  const host = labels.instance && hostOf(labels.instance);
  const addresses = [node.node, ...pods.flatMap((series) => [series.labels.host_ip, series.labels.pod_ip])];
  if (host && addresses.includes(host)) return 'direct';
  return !labels.pod && !host && runs(labels.service ?? labels.job) ? 'workload' : null;
}

function judge(stateInput: StateInput, ready: MetricSeries): (Explanation & { explained: number }) | null {
  const { page, input, located, onset } = stateInput;
  const { noticedAt, until } = input;
  const outage = streakNear(ready, noticedAt, (value) => value === 0);
  if (!outage || outage.since > (until ?? noticedAt) + SLACK || outage.until < noticedAt - SLACK) return null;
  const { labels } = ready;
  const name = labels.node ?? '';
  const own = (all: MetricSeries[] | undefined): MetricSeries[] => matching(all, labels, 'cluster', 'node');
  const pods = own(page.situations.node?.pods).filter(({ times }) => lastSample(times) >= outage.since - SLACK);
  // A node that was dead all along, or died after the trouble began, explains only what is on it.
  const fits = (began: number | null): boolean =>
    outage.first > 0 && (began === null || Math.abs(began - outage.since) <= 2 * SLACK);
  const explains = (about: Labels, began = onset): boolean => {
    const how = relationToNode(about, labels, pods);
    return how === 'direct' || (how === 'workload' && fits(began));
  };
  const top = page.labels.pod ? undefined : located?.entity;
  const down = downTargets(stateInput);
  const isBehindAlert =
    explains(page.labels) ||
    (down.length > 0 && down.every((series) => explains(series.labels))) ||
    (top !== undefined && explains({ ...top.labels, service: top.name }, located?.onset ?? null));
  const related = input.relatedAlerts.filter((alert) => explains(alert.labels, null)).length;
  if (!isBehindAlert && related <= input.relatedAlerts.length / 2) return null;

  const state = compound(
    say(outage.first ? 'dead_node.since' : 'dead_node.since_earlier', { name, since: moment(outage.since) }),
    outage.last < ready.times.length - 1 && say('dead_node.back', { time: moment(outage.until) }),
  );
  const facts: NonEmpty<Fact> = [{ text: state, series: ready, since: outage.first ? outage.since : null, now: 0 }];
  for (const series of own(page.situations.node?.pressure)) {
    if (!between(series, outage.since - 2 * SLACK, outage.until).times.length) continue;
    const condition = series.labels.condition;
    const from = firstSample(series.times);
    const text = say('dead_node.pressure', { condition, since: moment(from) });
    facts.push({ text, series, since: from });
  }
  const workloads = [
    ...groupBy(pods, (pod) => `${pod.labels.namespace}/${workloadOf(pod.labels.pod ?? '')}`).values(),
  ].map(([pod]) => entityOf('service', workloadOf(pod.labels.pod ?? ''), pod.labels, 'namespace'));
  if (pods.length) {
    const text = say('dead_node.pods', { count: pods.length, workloads: workloads.map((workload) => workload.name) });
    facts.push({ text, series: pods[0], examples: pods.slice(0, 10).map((pod) => pod.labels.pod ?? '') });
  }
  const explained = related + Number(isBehindAlert);
  const alerts = input.relatedAlerts.length + 1;
  const reason = sentences(
    ...facts.map(({ text }) => text),
    alerts > 1 && say('dead_node.alerts', { explained, alerts }),
  );
  const alerting = [page.labels, ...input.relatedAlerts.map((alert) => alert.labels)];
  const isAlerting = (workload: string): boolean =>
    top?.name === workload ||
    alerting.some((about) =>
      [workloadOf(about.pod ?? ''), about.service, ...WORKLOAD_LABELS.map((label) => about[label])].includes(workload),
    );
  const ruledOut = workloads
    .filter((workload) => isAlerting(workload.name))
    .map((workload) => ({ ...workload, reason: textOf(say('dead_node.victim', { workload: workload.name, name })) }));
  const text = textOf(say('dead_node.check', { name }));
  const advice = [{ text, command: command('kubectl', 'describe', 'node', name) }];
  return {
    entity: entityOf('node', name, labels),
    facts,
    cause: { code: 'node.not_ready', check: 'down', fault: 'down', reason, advice, since: facts[0].since ?? null },
    ruledOut,
    edges: workloads.map((workload) => ({ from: workload.name, to: name, relation: 'runs_on' })),
    explained,
  };
}

export function deadNode(stateInput: StateInput): Explanation | null {
  const judged = (stateInput.page.situations.node?.ready ?? []).flatMap((ready) => judge(stateInput, ready) ?? []);
  return best(judged, ({ explained }) => explained) ?? null;
}
