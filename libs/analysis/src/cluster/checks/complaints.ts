import { MINUTE } from '../../window';
import { logged, type Quote, type Scene } from '../fault';
import type { Call } from '../model/calls';
import type { Cluster } from '../model/cluster';
import { hostsIn, namesHost, signsIn, type Sign } from '../model/log-signs';
import type { Service, Workload } from '../model/state';

/** An error that a running program has not repeated for this long has stopped. */
const CURRENT = 2 * MINUTE;

/** What a workload's containers complain of now, by container. Errors from before a pod was ready were overcome. */
export function complaintsOf(cluster: Cluster, workload: Workload): { container: string; signs: Sign[] }[] {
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
export function complaintsOfCall(cluster: Cluster, call: Call): Quote[] {
  return complaintsOf(cluster, call.from).flatMap(({ container, signs }) => {
    const naming = signs.filter(
      ({ kind, text }) => ['unknown_host', 'unreachable'].includes(kind) && namesCall(text, call),
    );
    return logged(`${call.from.name}/${container}`, naming);
  });
}

export function complaintsAbout({ cluster, calls }: Scene, service: Service): Quote[] {
  return calls
    .to(service)
    .flatMap((call) => complaintsOfCall(cluster, call))
    .slice(0, 2);
}
