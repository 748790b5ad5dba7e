import type { LocalText } from '@inquest/contracts';
import type { MetricSeries } from '../telemetry';
import { clock, listed, sentences, shorten } from '../wording';
import { matching, runNear, valueAt } from './curves';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type Inquiry } from './inquiry';
import { hostOf } from '@inquest/catalogue';

const LONGEST_ERROR = 300;

const addressOf = ({ labels }: MetricSeries): string => labels.instance ?? '';
const machineOf = (series: MetricSeries): string => series.labels.node ?? hostOf(addressOf(series));
const distinct = (names: string[]): string[] => [...new Set(names)];

/** The targets that were down when the alert last held. */
export function downTargets({ page, at }: Inquiry): MetricSeries[] {
  const { up } = page.situations.targetDown ?? {};
  const job = matching(up, page.labels, 'instance').find((series) => valueAt(series, at) === 0)?.labels.job;
  return (up ?? []).filter((series) => series.labels.job === job && valueAt(series, at) === 0);
}

/** Whether the machines under the targets are alive, by Kubernetes or by the other targets on them. */
function machineFact({ page, at }: Inquiry, down: MetricSeries[]): (Fact & { dead?: string }) | undefined {
  const { neighbours = [], nodes = [] } = page.situations.targetDown ?? {};
  const ready = nodes.filter(
    (node) => down.some(({ labels }) => labels.pod === node.labels.pod) && valueAt(node, at) === 1,
  );
  if (ready.length) {
    const names = listed(distinct(ready.map(machineOf)));
    return {
      series: ready[0]!,
      text: { en: `The node is alive: ${names.en} is Ready.`, zh: `节点存活：${names.zh} 处于 Ready 状态。` },
    };
  }
  const machines = distinct(down.map(machineOf));
  const others = neighbours.filter(
    (series) =>
      series.labels.job !== down[0]!.labels.job &&
      machines.includes(machineOf(series)) &&
      valueAt(series, at) !== undefined,
  );
  const alive = others.filter((series) => valueAt(series, at) === 1);
  const shown = alive.length ? alive : others;
  if (!shown.length) return undefined;
  const [hosts, jobs] = [distinct(shown.map(machineOf)), listed(distinct(shown.map(({ labels }) => labels.job ?? '')))];
  const names = listed(hosts);
  if (alive.length) {
    const text = {
      en: `The host is alive: ${jobs.en} on ${names.en} still answers.`,
      zh: `主机存活：${names.zh} 上的 ${jobs.zh} 仍有响应。`,
    };
    return { series: shown[0]!, text };
  }
  const text = {
    en: `Every other target on ${names.en} is down too (${jobs.en}), so the host or its network has failed.`,
    zh: `${names.zh} 上的其他目标（${jobs.zh}）也全部不可用，说明主机或其网络发生了故障。`,
  };
  return { series: shown[0]!, text, dead: machines.length === 1 ? hosts[0] : undefined };
}

function errorFact({ page }: Inquiry, down: MetricSeries[]): Fact | undefined {
  const failed = (page.failedScrapes ?? []).filter(({ labels }) =>
    down.some(
      (series) => addressOf(series) === labels.instance && matching([series], labels, 'job', 'cluster').length > 0,
    ),
  );
  if (!failed.length) return undefined;
  const examples = failed.slice(0, 5).map(({ error }) => shorten(error, LONGEST_ERROR));
  const text = { en: `The last scrape failed with: ${examples[0]}.`, zh: `最近一次采集的错误是：${examples[0]}。` };
  return { series: down[0]!, text, examples: examples.slice(1) };
}

/** A target that discovery has dropped is not down but absent. */
function vanished({ page, entities }: Inquiry): Explanation | null {
  const { up = [] } = page.situations.targetDown ?? {};
  const absence = page.terms.find(({ expression, series }) => expression.startsWith('absent') && series.length);
  if (!absence) return null;
  const series = up[0] ?? absence.series[0]!;
  const name = entities.serviceIn(series.labels) ?? series.labels.job ?? series.name;
  const since = up.length ? Math.max(...up.map(({ times }) => times.at(-1)!)) : null;
  const text = sentences(
    { en: `Service discovery finds no target of ${name}.`, zh: `服务发现找不到 ${name} 的任何目标。` },
    since !== null && { en: `The last was seen at ${clock(since)}.`, zh: `最后一次出现是在 ${clock(since)}。` },
  );
  const cause = { code: 'target.absent', check: 'down', fault: 'down', reason: text, since } as const;
  return { entity: entityOf('service', name, series.labels, 'namespace'), facts: [{ text, series, since }], cause };
}

export function targetDown(inquiry: Inquiry): Explanation | null {
  const { page, at, entities } = inquiry;
  const down = downTargets(inquiry);
  const [first] = down;
  if (!first) return vanished(inquiry);
  const { labels } = first;
  // Here the exporter is itself what failed, so it may be named.
  const name = entities.serviceIn(labels) ?? labels.job ?? addressOf(first);
  const job = page.situations.targetDown!.up!.filter(
    (series) => series.labels.job === labels.job && series.times.at(-1)! >= Math.min(at, first.times.at(-1)!),
  );
  const since = Math.min(...down.map((series) => runNear(series, at, (value) => value === 0)!.since));
  const [which, time] = [listed(down.map(addressOf)), clock(since)];
  const began =
    since <= Math.min(...job.map(({ times }) => times[0]!))
      ? { en: `before ${time}`, zh: `${time} 之前` }
      : { en: time, zh: `${time} ` };
  const extent: LocalText =
    down.length < job.length
      ? {
          en: `${down.length} of the ${job.length} instances of ${name} ${down.length > 1 ? 'are' : 'is'}`,
          zh: `${name} 的 ${job.length} 个实例中有 ${down.length} 个`,
        }
      : job.length > 1
        ? { en: `All ${job.length} instances of ${name} are`, zh: `${name} 的全部 ${job.length} 个实例` }
        : { en: `The only instance of ${name} is`, zh: `${name} 唯一的实例` };
  const text = {
    en: `${extent.en} down, since ${began.en}: ${which.en}.`,
    zh: `${extent.zh}自 ${began.zh}起不可用：${which.zh}。`,
  };
  const machine = machineFact(inquiry, down);
  const error = errorFact(inquiry, down);
  const facts = [{ text, series: first, since, now: 0 }, error, machine].filter((fact) => fact !== undefined);
  const reason = sentences(
    ...facts.map((fact) => fact.text),
    !error && { en: "The scrape's last error was not obtained.", zh: '未获取到最近一次采集的错误。' },
    !machine && { en: 'Whether its host is alive is not known.', zh: '无法得知其主机是否存活。' },
  );
  const service = entityOf('service', name, labels, 'namespace');
  const cause = {
    code: machine?.dead ? 'host.down' : 'target.down',
    check: 'down',
    fault: 'down',
    reason,
    since,
  } as const;
  if (!machine?.dead) return { entity: service, facts, cause };
  const victim = {
    en: `${name} is down because its host ${machine.dead} is.`,
    zh: `${name} 不可用，是因为其主机 ${machine.dead} 故障。`,
  };
  return {
    entity: entityOf(labels.node ? 'node' : 'host', machine.dead, labels),
    facts,
    cause,
    ruledOut: [{ ...service, reason: victim }],
    edges: [{ from: name, to: machine.dead, relation: 'runs_on' }],
  };
}
