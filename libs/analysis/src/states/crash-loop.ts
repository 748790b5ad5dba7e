import type { Labels, Suspect } from '@inquest/contracts';
import { best, itemAt } from '../collections';
import type { MetricSeries } from '../series';
import { MINUTE } from '../window';
import { sentences } from '../wording';
import { amount, compound, moment, textOf, type Worded } from '../words/phrase';
import { say } from './words/crashes';
import { containerOf, latest, ofContainer } from './containers';
import { between, firstSample, lastSample, matching, valueAt } from '../curves';
import { command } from '../causes/command';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type StateInput } from './state-input';
import type { SituationSeries } from '../alert-context';
import { rolloutFact } from './rollout';
import { workloadOf } from '@inquest/catalogue';

type Crashes = SituationSeries<'crashLoop'>;

const LONGEST_BACKOFF = 6 * MINUTE;
/** Under this share of its limit, a container that was killed for memory may have fallen to its node's shortage. */
const NEAR_LIMIT = 0.8;

/** A pod that began in the period has had all of its restarts in it. */
function restartsOf(
  { times, values }: MetricSeries,
  start: number,
): { count: number; earlier: number; since: number | null } {
  const earlier = firstSample(times) > start ? 0 : firstSample(values);
  const first = values.findIndex((value) => value > earlier);
  return { count: lastSample(values) - earlier, earlier, since: first < 0 ? null : itemAt(times, first) };
}

function restartsText({ count, earlier, since }: ReturnType<typeof restartsOf>): Worded {
  const times = (number: number): Worded => say(number === 1 ? 'crash.once' : 'crash.times', { count: number });
  if (since === null) return say('crash.ever', { times: times(earlier) });
  const params = { times: times(count), since: moment(since), all: count + earlier };
  return say(earlier ? 'crash.since_of_all' : 'crash.since', params);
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
  const stated = latest(ofContainer(reasons, crashing), pod);
  const exited = latest(ofContainer(exitCodes, crashing), pod);
  const series = stated ?? exited;
  if (!series) return undefined;
  const reason = stated?.labels.reason;
  const exitCode = exited?.values.at(-1);
  const how = exited ? say(reason ? 'crash.reason_and_code' : 'crash.exit_code', { reason, exitCode }) : reason;
  const isOom = reason === 'OOMKilled';
  return { series, isOom, text: say(isOom ? 'crash.oom' : reason ? 'crash.not_oom' : 'crash.ended', { how }) };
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
  const used = amount(peak, 'bytes');
  const text = compound(
    limit
      ? say('crash.peak', { peak: used, share: amount(peak / limit, 'ratio'), limit: amount(limit, 'bytes') })
      : say('crash.peak_unlimited', { peak: used }),
    earlier > 0 && say('crash.earlier_peak', { peak: amount(earlier, 'bytes') }),
    isOom && peak < NEAR_LIMIT * (limit ?? 0) && say('crash.unseen_growth'),
  );
  return { text, series, unit: 'bytes', threshold: limit, now: peak, normal: earlier };
}

export function crashLoop(stateInput: StateInput): Explanation | null {
  const { page, at, input } = stateInput;
  const readings = page.situations.crashLoop ?? {};
  const all = (readings.restarts ?? []).filter((series) => valueAt(series, at) !== undefined);
  const start = Math.min(...all.map(({ times }) => firstSample(times)));
  const crashing = best(matching(all, page.labels, 'pod', 'container'), (series) => restartsOf(series, start).count);
  if (!crashing) return null;
  const history = restartsOf(crashing, start);
  // Restarts come five minutes apart, so a shorter history may show none. Otherwise old ones prove nothing.
  const isBrief = lastSample(crashing.times) - start < LONGEST_BACKOFF;
  const isWaiting = page.terms.some(({ series }) => series.some(({ labels }) => labels.reason === 'CrashLoopBackOff'));
  if (!history.count && !(history.earlier && (isBrief || isWaiting))) return null;
  const since = history.earlier ? null : history.since;
  const { pod = '', namespace = '' } = crashing.labels;
  const container = containerOf(crashing) ?? '';
  const owner = ownerOf(readings, crashing.labels);
  const entity = entityOf('service', owner.name, crashing.labels, 'namespace');
  const running = ofContainer(all, crashing).filter(({ times }) => lastSample(times) >= lastSample(crashing.times));
  const affected = running.filter((series) => series === crashing || restartsOf(series, start).count > 0).length;
  const workload = `${owner.kind} ${owner.name}`.trim();
  const often = restartsText(history);
  const restarts: Fact = {
    series: crashing,
    since,
    unit: 'count',
    now: crashing.values.at(-1),
    text: say('crash.restarts', { container, workload, often, pod, affected, pods: running.length }),
  };
  const exit = exitFact(readings, crashing);
  const rollout = rolloutFact(stateInput, crashing, owner, {
    time: since ?? Math.min(start, input.noticedAt),
    isFirst: since !== null,
  });
  const isOom = exit?.isOom ?? false;
  const memory = memoryFact(readings, crashing, rollout?.since ?? -Infinity, isOom);
  const facts = [restarts, exit, memory, rollout].filter((fact) => fact !== undefined);
  const kubectl = (...words: string[]): string | undefined => command('kubectl', '-n', namespace, ...words);
  const advice: NonNullable<Suspect['advice']> = [
    {
      text: textOf(say('crash.read_logs')),
      command: kubectl('logs', pod, '-c', container, '--previous'),
    },
  ];
  if (isOom) advice.push({ text: textOf(say('crash.raise_limit', { container })) });
  if (rollout) {
    const text = textOf(say('crash.roll_back', { name: owner.name }));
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
      title: say(isOom ? 'crash.oom_title' : 'crash.title'),
      reason,
      advice,
      since,
    },
  };
}
