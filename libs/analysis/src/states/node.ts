import type { Labels } from '@inquest/contracts';
import { best, groupBy } from '../collections';
import type { MetricSeries } from '../telemetry';
import { MINUTE } from '../window';
import { clock, listed, sentences } from '../wording';
import { between, matching, runNear } from './curves';
import { command } from '../causes/command';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type Inquiry } from './inquiry';
import { downTargets } from './target-down';
import { hostOf, WORKLOAD_LABELS, workloadOf } from '@inquest/catalogue';

/** Kubernetes notices a silent node within a minute, and pods take some minutes to run again once it is back. */
const SLACK = 5 * MINUTE;

/** `direct` labels name the node, or a pod or an address on it. Those that name a workload may have other reasons. */
function bearing(labels: Labels, node: Labels, pods: MetricSeries[]): 'direct' | 'workload' | null {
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

function judge(inquiry: Inquiry, ready: MetricSeries): (Explanation & { explained: number }) | null {
  const { page, input, located, onset } = inquiry;
  const { noticedAt, until } = input;
  const outage = runNear(ready, noticedAt, (value) => value === 0);
  if (!outage || outage.since > (until ?? noticedAt) + SLACK || outage.until < noticedAt - SLACK) return null;
  const { labels } = ready;
  const name = labels.node ?? '';
  const own = (all: MetricSeries[] | undefined): MetricSeries[] => matching(all, labels, 'cluster', 'node');
  const pods = own(page.situations.node?.pods).filter(({ times }) => times.at(-1)! >= outage.since - SLACK);
  // A node that was dead all along, or died after the trouble began, explains only what is on it.
  const fits = (began: number | null): boolean =>
    outage.first > 0 && (began === null || Math.abs(began - outage.since) <= 2 * SLACK);
  const explains = (about: Labels, began = onset): boolean => {
    const how = bearing(about, labels, pods);
    return how === 'direct' || (how === 'workload' && fits(began));
  };
  const top = page.labels.pod ? undefined : located?.entity;
  const down = downTargets(inquiry);
  const isBehindPage =
    explains(page.labels) ||
    (down.length > 0 && down.every((series) => explains(series.labels))) ||
    (top !== undefined && explains({ ...top.labels, service: top.name }, located?.onset ?? null));
  const related = input.relatedAlerts.filter((alert) => explains(alert.labels, null)).length;
  if (!isBehindPage && related <= input.relatedAlerts.length / 2) return null;

  const since = `${outage.first ? '' : 'before '}${clock(outage.since)}`;
  const zhSince = `${clock(outage.since)} ${outage.first ? '' : '之前'}`;
  const state = sentences(
    { en: `Node ${name} has not been ready since ${since}.`, zh: `节点 ${name} 自 ${zhSince}起未就绪。` },
    outage.last < ready.times.length - 1 && {
      en: `It came back after ${clock(outage.until)}.`,
      zh: `它在 ${clock(outage.until)} 之后恢复。`,
    },
  );
  const facts: Fact[] = [{ text: state, series: ready, since: outage.first ? outage.since : null, now: 0 }];
  for (const series of own(page.situations.node?.pressure)) {
    if (!between(series, outage.since - 2 * SLACK, outage.until).times.length) continue;
    const [condition, from] = [series.labels.condition, series.times[0]!];
    const text = {
      en: `It reported ${condition} from ${clock(from)}.`,
      zh: `它自 ${clock(from)} 起报告 ${condition}。`,
    };
    facts.push({ text, series, since: from });
  }
  const workloads = [
    ...groupBy(pods, (pod) => `${pod.labels.namespace}/${workloadOf(pod.labels.pod ?? '')}`).values(),
  ].map(([pod]) => entityOf('service', workloadOf(pod!.labels.pod ?? ''), pod!.labels, 'namespace'));
  if (pods.length) {
    const names = listed(workloads.map((workload) => workload.name));
    const text = {
      en: `Pods that ran on it: ${pods.length}, of ${names.en}.`,
      zh: `其上运行着 ${pods.length} 个 Pod，属于 ${names.zh}。`,
    };
    facts.push({ text, series: pods[0]!, examples: pods.slice(0, 10).map((pod) => pod.labels.pod ?? '') });
  }
  const [explained, alerts] = [related + Number(isBehindPage), input.relatedAlerts.length + 1];
  const reason = sentences(
    ...facts.map(({ text }) => text),
    alerts > 1 && {
      en: `${explained} of the ${alerts} alerts are about this node or what ran on it.`,
      zh: `${alerts} 条告警中有 ${explained} 条与该节点或其上的负载有关。`,
    },
  );
  const alerting = [page.labels, ...input.relatedAlerts.map((alert) => alert.labels)];
  const isAlerting = (workload: string): boolean =>
    top?.name === workload ||
    alerting.some((about) =>
      [workloadOf(about.pod ?? ''), about.service, ...WORKLOAD_LABELS.map((label) => about[label])].includes(workload),
    );
  const ruledOut = workloads
    .filter((workload) => isAlerting(workload.name))
    .map((workload) => ({
      ...workload,
      reason: {
        en: `${workload.name} lost the pods that it had on ${name}.`,
        zh: `${workload.name} 只是失去了位于 ${name} 上的 Pod。`,
      },
    }));
  const text = {
    en: `Check the machine, kubelet and network of ${name}. If it will not come back, drain or replace it.`,
    zh: `检查 ${name} 的机器、kubelet 和网络。如果无法恢复，则排空或替换该节点。`,
  };
  const advice = [{ text, command: command('kubectl', 'describe', 'node', name) }];
  return {
    entity: entityOf('node', name, labels),
    facts,
    cause: { code: 'node.not_ready', check: 'down', fault: 'down', reason, advice, since: facts[0]!.since ?? null },
    ruledOut,
    edges: workloads.map((workload) => ({ from: workload.name, to: name, relation: 'runs_on' })),
    explained,
  };
}

export function deadNode(inquiry: Inquiry): Explanation | null {
  const judged = (inquiry.page.situations.node?.ready ?? []).flatMap((ready) => judge(inquiry, ready) ?? []);
  return best(judged, ({ explained }) => explained) ?? null;
}
