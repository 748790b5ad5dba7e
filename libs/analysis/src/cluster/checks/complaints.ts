import { MINUTE } from '../../window';
import { logged, type Quote, type ClusterView } from '../fault';
import type { Call } from '../model/calls';
import type { Cluster } from '../model/cluster';
import { hostsIn, namesHost, signsIn, type Sign } from '../model/log-signs';
import type { Service, Workload } from '../model/state';

/** An error that a running program has not repeated for this long has stopped. */
const CURRENT = 2 * MINUTE;

/**
 * The errors that a workload's containers are logging now, by container. Errors from before a pod became ready are
 * ignored.
 */
export function currentErrorsOf(cluster: Cluster, workload: Workload): { container: string; signs: Sign[] }[] {
  return cluster.livePodsOf(workload).flatMap((pod) => {
    const from = Math.max(cluster.now - CURRENT, (pod.ready && pod.readySince) || 0);
    return cluster
      .logsOf(pod)
      .filter(({ ended }) => !ended || !pod.ready)
      .map(({ container, lines }) => ({ container, signs: signsIn(lines.filter(({ time }) => time >= from)) }));
  });
}

export const namesCall = (text: string, { address, service }: Call): boolean =>
  namesHost(text, address.host) || Boolean(service?.ip && hostsIn(text).includes(service.ip));

/** The caller's errors that name this address. */
export function errorsOfCall(cluster: Cluster, call: Call): Quote[] {
  return currentErrorsOf(cluster, call.from).flatMap(({ container, signs }) => {
    const naming = signs.filter(
      ({ kind, text }) => ['unknown_host', 'unreachable'].includes(kind) && namesCall(text, call),
    );
    return logged(`${call.from.name}/${container}`, naming);
  });
}

export function errorsAbout({ cluster, calls }: ClusterView, service: Service): Quote[] {
  return calls
    .to(service)
    .flatMap((call) => errorsOfCall(cluster, call))
    .slice(0, 2);
}
