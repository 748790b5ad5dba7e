import { MINUTE } from '../../window';
import {
  describePod,
  faultIn,
  inNamespace,
  logged,
  refOf,
  said,
  SYMPTOM,
  type Fault,
  type ClusterView,
} from '../fault';
import type { Cluster } from '../model/cluster';
import { isError, signsIn, type Sign } from '../model/log-signs';
import { showAmount } from '../model/resources';
import type { Container, ContainerState, Ending, Log, Pod, Workload } from '../model/state';
import { loggedFault, portConflict, quoteOf } from './logged-errors';
import { failingProbes, impossibleProbe, killedByProbe, showProbe, type FailingProbe } from './probes';
import { notRun } from './starting';

/** The kubelet forgets its back-off once a container has run for this long. */
const RECOVERED = 10 * MINUTE;
/** Few programs need longer than this to become ready. */
const SLOW_START = 5 * MINUTE;
/** A program exits soon after a fatal error, so only the lines this close to its end are read. */
const LAST_MOMENTS = 15_000;
/** A container that has restarted this often is in a loop, even if it is ready between its crashes. */
const LOOPING = 5;
/** Exit codes after SIGKILL and SIGTERM. Many programs exit with 0 on SIGTERM. */
const STOPPED = [137, 143, 0];

/** One container of one pod. */
interface PodContainer {
  view: ClusterView;
  workload: Workload;
  pod: Pod;
  container: Container;
  state: ContainerState;
}

function linesOf({ view, pod, container }: PodContainer, ended: boolean): Log['lines'] {
  const logs = view.cluster.logsOf(pod).filter((log) => log.container === container.name);
  return (logs.find((log) => log.ended === ended) ?? logs[0])?.lines ?? [];
}

function lastSigns(lines: Log['lines'], span: number): Sign[] {
  const end = lines.at(-1)?.time ?? 0;
  return signsIn(lines).filter(({ time }) => end - time <= span);
}

function outOfMemory({ workload, pod, container }: PodContainer): Fault {
  const { name, limits } = container;
  if (!limits.memory) return faultIn(workload, 'oom_without_limit', { container: name, node: pod.node ?? '' });
  const limit = showAmount('memory', limits.memory);
  const doubled = `--limits=memory=${Math.ceil(limits.memory / 2 ** 19)}Mi`;
  const kubectl = inNamespace(workload, 'set', 'resources', refOf(workload), '-c', name, doubled);
  return faultIn(workload, 'oom_killed', { container: name, limit }, { kubectl });
}

function byProbeSetting(subject: PodContainer, probes: FailingProbe[]): Fault | undefined {
  const { view, workload, pod, container, state } = subject;
  return probes.flatMap((one) => impossibleProbe(view.cluster, workload, pod, container, state, one) ?? [])[0];
}

function whyItEnded(subject: PodContainer, ended: Ending): Fault {
  const { view, workload, pod, container } = subject;
  const { cluster, calls } = view;
  if (ended.reason === 'OOMKilled') return outOfMemory(subject);
  if (['StartError', 'ContainerCannotRun'].includes(ended.reason))
    return notRun(cluster, workload, pod, container.name, ended.message ?? ended.reason);

  const message = ended.message ? [{ time: ended.at, text: ended.message }] : [];
  const lines = [...linesOf(subject, true), ...message];
  const wasKilled = cluster
    .eventsOf('Pod', pod, 'Killing')
    .some((event) => event.message.includes(` ${container.name} failed`));
  const killers = failingProbes(cluster, pod, container).filter(({ probe }) => probe.kind !== 'readiness');
  const killer = wasKilled || STOPPED.includes(ended.exitCode) ? killers[0] : undefined;
  const fromLog = loggedFault(view, workload, container, lastSigns(lines, LAST_MOMENTS));
  if (killer) {
    const life = ended.at - (ended.startedAt ?? ended.at);
    const killed = killedByProbe(workload, pod, container, killer, life);
    // The container was killed and did not crash, so an error in its log counts only if it names a cause.
    const dependsOn = fromLog?.dependsOn ?? (killed.code === 'probe_kills' ? calls.dependenciesOf(workload) : []);
    return byProbeSetting(subject, killers) ?? (fromLog && !fromLog.doubt ? fromLog : { ...killed, dependsOn });
  }
  const named = fromLog ?? (lines.length ? undefined : portConflict(view, workload, container));
  if (named) return named;

  // Where the log of the run that ended is gone, that of the next run says nothing of how it ended.
  const hasOwnLog = cluster.logsOf(pod).some((log) => log.container === container.name && log.ended);
  const own = hasOwnLog ? lines : message;
  const last = own.findLast(({ text }) => isError(text)) ?? own.at(-1);
  const previous = subject.state.restarts ? ['--previous'] : [];
  const code = ended.exitCode === 0 ? 'exits_at_once' : last ? 'crashing' : 'crashing_silently';
  return faultIn(
    workload,
    code,
    { container: container.name, exitCode: ended.exitCode, line: last ? quoteOf(last) : '' },
    {
      kubectl: inNamespace(pod, 'logs', pod.name, '-c', container.name, ...previous),
      quotes: logged(`${workload.name}/${container.name}`, own.slice(-3).reverse()),
      // A container that logs its own error is at fault, whatever else is broken.
      dependsOn: last && isError(last.text) && !signsIn(lines).length ? [] : calls.dependenciesOf(workload),
    },
  );
}

function restarting(subject: PodContainer): Fault | undefined {
  const { view, workload, pod, container, state } = subject;
  const { ended, restarts, ready, runningSince } = state;
  const { now } = view.cluster;
  const isToFinish = container.role === 'init' || workload.kind === 'Job' || pod.phase === 'Succeeded';
  if (!ended || (isToFinish && ended.exitCode === 0)) return undefined;
  const uptime = runningSince ? now - runningSince : 0;
  const isAsked = view.asked.has(workload);
  if (uptime > (isAsked ? 3 : 1) * RECOVERED) return undefined;
  // Every container of a node ends so when the node restarts.
  if (ended.reason === 'Unknown' && runningSince) return undefined;

  const fault = whyItEnded(subject, ended);
  const isSetting = /^(probe_(port|protocol|path|command)|oom_killed)$/.test(fault.code);
  const willRecur = /^(probe|oom)_/.test(fault.code);
  const hasPassedProbe = container.probes.some(({ kind }) => kind === 'readiness') && !willRecur && restarts < LOOPING;
  const hasOutlived = ready && (hasPassedProbe || uptime > 2 * (ended.at - (ended.startedAt ?? ended.at)));
  const isExplained = !fault.doubt && !SYMPTOM.test(fault.code) && !/^(crashing|exits_at_once)$/.test(fault.code);
  if (isSetting && !hasOutlived) return fault;
  // Programs often crash once or twice at their first start, until what they need is up.
  if (restarts < 2 && pod.phase !== 'Failed')
    return hasOutlived ? undefined : { ...fault, doubt: isExplained ? 'likely' : 'lead' };
  if (!runningSince || (!hasOutlived && restarts > 2)) return fault;
  if (!hasOutlived) return ready ? { ...fault, doubt: isExplained ? 'likely' : 'lead' } : fault;
  // The container is up now. A dependency that it waited for has arrived, but a limit or a probe that killed it will do
  // so again.
  return (willRecur && restarts > 2) || isAsked ? { ...fault, doubt: 'likely' } : undefined;
}

function unready(subject: PodContainer): Fault | undefined {
  const { view, workload, pod, container, state } = subject;
  const { cluster, calls } = view;
  const { runningSince, ready } = state;
  if (!runningSince) return undefined;
  // A liveness probe may be failing in a container that is ready, and has not been killed yet.
  const isCurrent = ({ probe, event }: FailingProbe): boolean =>
    !ready || (probe.kind === 'liveness' && cluster.now - event.last < 2000 * probe.periodSeconds);
  const probes = failingProbes(cluster, pod, container).filter(isCurrent);
  const ofSetting = byProbeSetting(subject, probes);
  if (ofSetting || ready) return ofSetting;

  const uptime = cluster.now - runningSince;
  const readiness = container.probes.find(({ kind }) => kind === 'readiness');
  const delay = (readiness?.delaySeconds ?? 0) * 1000;
  if (readiness && delay > 2 * SLOW_START && uptime < delay && uptime > MINUTE)
    return faultIn(workload, 'probe_delayed', { container: container.name, delay: delay / 1000 }, { doubt: 'likely' });
  const startup = container.probes.find(({ kind }) => kind === 'startup');
  const allowed = startup ? (startup.delaySeconds + startup.periodSeconds * startup.failures) * 1000 : 0;
  const wasReady = (pod.readySince ?? 0) > runningSince + 5000;
  const waited = wasReady ? cluster.now - (pod.readySince ?? 0) : uptime;
  if (waited < MINUTE / 2) return undefined;
  const isOverdue = waited > (wasReady ? MINUTE : Math.max(SLOW_START, allowed, delay + MINUTE));

  const recent = signsIn(linesOf(subject, false)).filter(({ time }) => cluster.now - time < 2 * MINUTE);
  const fromLog = loggedFault(view, workload, container, recent);
  if (fromLog) return isOverdue || (!fromLog.doubt && recent.length > 1) ? fromLog : { ...fromLog, doubt: 'lead' };
  if (!isOverdue) return undefined;
  const dependsOn = calls.dependenciesOf(workload);
  if (container.role === 'init') {
    const kubectl = inNamespace(pod, 'logs', pod.name, '-c', container.name);
    return faultIn(workload, 'init_stuck', { container: container.name }, { kubectl, dependsOn, doubt: 'lead' });
  }
  const failing = probes.at(-1);
  const params = { container: container.name, target: readiness ? showProbe(readiness) : '—' };
  return faultIn(workload, 'not_ready', params, {
    kubectl: describePod(pod),
    quotes: said(`pod/${pod.name}`, failing?.event.message),
    dependsOn,
    doubt: failing ? 'likely' : 'lead',
  });
}

/** Why the containers of a pod that has started do not stay up and ready. */
export function notStayingUp(view: ClusterView, workload: Workload, pod: Pod): Fault[] {
  return view.cluster.specOf(pod).containers.flatMap((container) => {
    const state = pod.containers.find(({ name }) => name === container.name);
    if (!state || (state.ready && !state.restarts && !isProbed(view.cluster, pod))) return [];
    const subject = { view, workload, pod, container, state };
    return restarting(subject) ?? unready(subject) ?? [];
  });
}

const isProbed = (cluster: Cluster, pod: Pod): boolean => cluster.eventsOf('Pod', pod, 'Unhealthy').length > 0;
