import { inNamespace, type Fault } from '../fault';
import type { Cluster } from '../model/cluster';
import { showAmount } from '../model/resources';
import type { Quota } from '../model/state';
import type { Params } from '../../words/phrase';
import type { FaultCode } from '../words/faults';

export function quotaFault(quota: Quota, resource: string, code: FaultCode, params: Params = {}): Fault {
  const { name, namespace, hard, used } = quota;
  return {
    code,
    culprit: { kind: 'quota', name, namespace },
    params: {
      quota: name,
      namespace,
      resource,
      hard: showAmount(resource, hard[resource] ?? 0),
      used: showAmount(resource, used[resource] ?? 0),
      ...params,
    },
    kubectl: inNamespace(quota, 'edit', `resourcequota/${name}`),
  };
}

/**
 * The API server refuses an object that is over a quota, and records no event. So where an object is missing, a quota
 * with no room for it is the only trace. `needs` says how much of a resource the object would take.
 */
export function quotaAgainst(
  cluster: Cluster,
  namespace: string,
  missing: string,
  needs: Record<string, number>,
): Fault | undefined {
  for (const quota of cluster.state.quotas?.filter((each) => each.namespace === namespace) ?? []) {
    const lacking = Object.entries(needs).find(
      ([resource, need]) => (quota.used[resource] ?? 0) + need > (quota.hard[resource] ?? Infinity),
    );
    if (lacking) return quotaFault(quota, lacking[0], 'quota_refuses_object', { missing });
  }
  return undefined;
}
