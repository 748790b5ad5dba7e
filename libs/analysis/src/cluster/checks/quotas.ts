import { inNamespace, type Fault } from '../fault';
import type { Cluster } from '../model/cluster';
import { showAmount } from '../model/resources';
import type { Quota } from '../model/state';
import type { Params } from '../../words/phrase';
import type { FaultCode } from '../words/faults';

/** The share at which kube-prometheus's KubeQuotaAlmostFull fires. */
const ALMOST_FULL = 0.9;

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

/** An alert about a quota is answered by its fullest resource, even while it blocks nothing. */
export function fullQuota(cluster: Cluster, name: string): Fault | undefined {
  const quota = cluster.state.quotas?.find((one) => one.name === name && one.namespace === cluster.state.focus);
  const shareOf = (resource: string): number => (quota?.used[resource] ?? 0) / (quota?.hard[resource] || Infinity);
  const [fullest] = Object.keys(quota?.hard ?? {}).sort((a, b) => shareOf(b) - shareOf(a));
  return quota && fullest && shareOf(fullest) >= ALMOST_FULL ? quotaFault(quota, fullest, 'quota_full') : undefined;
}
