import type { Labels, LocalText, Suspect } from '@inquest/contracts';
import { best } from '../collections';
import type { MetricSeries } from '../telemetry';
import { formatValue } from '../units';
import { MINUTE } from '../window';
import { clock, sentences } from '../wording';
import { containerOf, latest, ofContainer } from './containers';
import { between, matching, valueAt } from './curves';
import { command } from '../causes/command';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type Inquiry } from './inquiry';
import type { Readings } from './page';
import { rolloutFact } from './rollout';
import { workloadOf } from '@inquest/catalogue';

type Crashes = Readings<'crashLoop'>;

const LONGEST_BACKOFF = 6 * MINUTE;
/** Under this share of its limit, a container that was killed for memory may have fallen to its node's shortage. */
const NEAR_LIMIT = 0.8;

/** A pod that began in the period has had all of its restarts in it. */
function restartsOf(
  { times, values }: MetricSeries,
  start: number,
): { count: number; earlier: number; since: number | null } {
  const earlier = times[0]! > start ? 0 : values[0]!;
  const first = values.findIndex((value) => value > earlier);
  return { count: values.at(-1)! - earlier, earlier, since: first < 0 ? null : times[first]! };
}

function restartsText({ count, earlier, since }: ReturnType<typeof restartsOf>): LocalText {
  const times = (number: number): string => (number === 1 ? 'once' : `${number} times`);
  if (since === null) return { en: times(earlier), zh: `共重启了 ${earlier} 次` };
  const all = count + earlier;
  return {
    en: `${times(count)} since ${clock(since)}${earlier ? ` (${all} in all)` : ''}`,
    zh: `自 ${clock(since)} 起重启了 ${count} 次${earlier ? `（累计 ${all} 次）` : ''}`,
  };
}

function ownerOf({ owners, setOwners }: Crashes, labels: Labels): { kind: string; name: string; set?: string } {
  const pod = labels.pod ?? '';
  const { owner_kind: kind, owner_name: name } =
    matching(owners, labels, 'cluster', 'namespace', 'pod')[0]?.labels ?? {};
  if (kind && name && !/^(ReplicaSet|Job|Node|<none>)$/.test(kind)) return { kind, name };
  const set = kind === 'ReplicaSet' && name ? name : pod.replace(/-[^-]+$/, '');
  const deployment = setOwners?.find((series) => series.labels.replicaset === set)?.labels.owner_name;
  return {
    kind: deployment || kind === 'ReplicaSet' ? 'Deployment' : '',
    name: deployment ?? (kind === 'ReplicaSet' ? set.replace(/-[^-]+$/, '') : workloadOf(pod)),
    set,
  };
}

function exitFact({ reasons, exitCodes }: Crashes, crashing: MetricSeries): (Fact & { isOom: boolean }) | undefined {
  const { pod } = crashing.labels;
  const [stated, exited] = [latest(ofContainer(reasons, crashing), pod), latest(ofContainer(exitCodes, crashing), pod)];
  const series = stated ?? exited;
  if (!series) return undefined;
  const reason = stated?.labels.reason;
  const how = [reason, exited && `exit code ${exited.values.at(-1)}`].filter(Boolean).join(', ');
  const zh = how.replace('exit code', '退出码').replace(', ', '，');
  if (reason === 'OOMKilled') {
    return {
      series,
      isOom: true,
      text: { en: `It was killed for lack of memory (${how}).`, zh: `它因内存不足被终止（${zh}）。` },
    };
  }
  const text = reason
    ? {
        en: `It was not OOM-killed: it last ended with ${how}.`,
        zh: `它不是因内存不足被终止：最近一次的结束原因是 ${zh}。`,
      }
    : { en: `It last ended with ${how}.`, zh: `最近一次结束时的${zh}。` };
  return { series, isOom: false, text };
}

function memoryFact(
  { memory, limits }: Crashes,
  crashing: MetricSeries,
  rolledOut: number,
  isOom: boolean,
): Fact | undefined {
  const all = ofContainer(memory, crashing);
  const series = latest(all, crashing.labels.pod);
  if (!series) return undefined;
  const peak = Math.max(...series.values);
  const limit = latest(ofContainer(limits, crashing), crashing.labels.pod)?.values.at(-1);
  const earlier = Math.max(...all.flatMap((one) => between(one, -Infinity, rolledOut).values));
  const [used, allowed, before] = [peak, limit ?? NaN, earlier].map((bytes) => formatValue(bytes, 'bytes'));
  const share = formatValue(peak / (limit ?? NaN), 'ratio');
  const text = sentences(
    limit
      ? {
          en: `Its memory peaked at ${used}, ${share} of its limit of ${allowed}.`,
          zh: `内存峰值为 ${used}，达到限额 ${allowed} 的 ${share}。`,
        }
      : { en: `Its memory peaked at ${used}, and no limit was found.`, zh: `内存峰值为 ${used}，未发现内存限额。` },
    earlier > 0 && { en: `Before the rollout the peak was ${before}.`, zh: `发布之前的峰值为 ${before}。` },
    isOom &&
      peak < NEAR_LIMIT * (limit ?? 0) && {
        en: 'So it grew between two scrapes, or its node ran short.',
        zh: '因此内存是在两次采集之间激增的，或者是所在节点内存不足。',
      },
  );
  return { text, series, unit: 'bytes', threshold: limit, now: peak, normal: earlier };
}

export function crashLoop(inquiry: Inquiry): Explanation | null {
  const { page, at, input } = inquiry;
  const readings = page.situations.crashLoop ?? {};
  const all = (readings.restarts ?? []).filter((series) => valueAt(series, at) !== undefined);
  const start = Math.min(...all.map(({ times }) => times[0]!));
  const crashing = best(matching(all, page.labels, 'pod', 'container'), (series) => restartsOf(series, start).count);
  if (!crashing) return null;
  const history = restartsOf(crashing, start);
  // Restarts come five minutes apart, so a shorter history may show none. Otherwise old ones prove nothing.
  const isBrief = crashing.times.at(-1)! - start < LONGEST_BACKOFF;
  const isWaiting = page.terms.some(({ series }) => series.some(({ labels }) => labels.reason === 'CrashLoopBackOff'));
  if (!history.count && !(history.earlier && (isBrief || isWaiting))) return null;
  const since = history.earlier ? null : history.since;
  const { pod = '', namespace = '' } = crashing.labels;
  const container = containerOf(crashing) ?? '';
  const owner = ownerOf(readings, crashing.labels);
  const entity = entityOf('service', owner.name, crashing.labels, 'namespace');
  const running = ofContainer(all, crashing).filter(({ times }) => times.at(-1)! >= crashing.times.at(-1)!);
  const affected = running.filter((series) => series === crashing || restartsOf(series, start).count > 0).length;
  const workload = `${owner.kind} ${owner.name}`.trim();
  const often = restartsText(history);
  const restarts: Fact = {
    series: crashing,
    since,
    unit: 'count',
    now: crashing.values.at(-1),
    text: {
      en: `Container ${container} of ${workload} has restarted ${often.en} in pod ${pod}. Pods affected: ${affected} of ${running.length}.`,
      zh: `${workload} 的容器 ${container} 在 Pod ${pod} 中${often.zh}。${running.length} 个 Pod 中有 ${affected} 个受影响。`,
    },
  };
  const exit = exitFact(readings, crashing);
  const rollout = rolloutFact(inquiry, crashing, owner, {
    time: since ?? Math.min(start, input.noticedAt),
    isFirst: since !== null,
  });
  const isOom = exit?.isOom ?? false;
  const memory = memoryFact(readings, crashing, rollout?.since ?? -Infinity, isOom);
  const facts = [restarts, exit, memory, rollout].filter((fact) => fact !== undefined);
  const kubectl = (...words: string[]): string | undefined => command('kubectl', '-n', namespace, ...words);
  const advice: NonNullable<Suspect['advice']> = [
    {
      text: { en: 'Read what the container logged before it last ended.', zh: '查看该容器上一次结束前的日志。' },
      command: kubectl('logs', pod, '-c', container, '--previous'),
    },
  ];
  if (isOom) {
    advice.push({
      text: {
        en: `Raise the memory limit of ${container}, or find what makes it grow.`,
        zh: `提高 ${container} 的内存限额，或查明内存增长的原因。`,
      },
    });
  }
  if (rollout) {
    const text = { en: `Consider rolling ${owner.name} back.`, zh: `考虑回滚 ${owner.name}。` };
    advice.push({
      text,
      command: owner.kind ? kubectl('rollout', 'undo', `${owner.kind.toLowerCase()}/${owner.name}`) : undefined,
    });
  }
  const fault = isOom ? 'memory' : rollout ? 'release' : 'down';
  const reason = sentences(...facts.map(({ text }) => text));
  return {
    entity,
    facts,
    cause: {
      code: isOom ? 'container.oom_killed' : 'container.crash_loop',
      check: isOom ? 'limit' : 'down',
      fault,
      reason,
      advice,
      since,
    },
  };
}
