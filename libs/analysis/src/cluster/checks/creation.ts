import { MINUTE } from '../../window';
import { faultIn, inNamespace, refOf, said, type Fault, type ClusterView } from '../fault';
import { conditionOf, type Cluster } from '../model/cluster';
import { quantity, showAmount } from '../model/resources';
import { nearMiss } from '../model/selectors';
import type { Workload } from '../model/state';
import { controllerSilent } from './control-plane';
import { quotaFault } from './quotas';

/** A controller retries a refused pod at most every 1,000 s, so an older refusal has stopped. */
const LONGEST_RETRY = 20 * MINUTE;
/** A controller acts on a change within seconds. */
const CONTROLLER_TIMEOUT = 2 * MINUTE;

function overQuota(cluster: Cluster, workload: Workload, message: string): Fault | undefined {
  const [, name, resource = '', request = ''] =
    /exceeded quota: ([^,]+), requested: ([^=]+)=([^,]+)/.exec(message) ?? [];
  if (!name) return undefined;
  const { namespace } = workload;
  const quota = cluster.state.quotas?.find((each) => each.name === name && each.namespace === namespace);
  const fault = quotaFault(quota ?? { ...workload, name, hard: {}, used: {} }, resource, 'quota_exceeded');
  // The message has the figures even where the quota cannot be read.
  const figure = (word: string): string => new RegExp(`${word}: [^=]+=([^,\\s]+)`).exec(message)?.[1] ?? '';
  const missing = Math.max(1, workload.desired - cluster.livePodsOf(workload).length);
  const total = quantity(figure('used')) + missing * quantity(request);
  // A shorter form would round bytes down.
  const needed = /memory$|storage$/.test(resource) ? `${Math.ceil(total / 2 ** 20)}Mi` : showAmount(resource, total);
  const params = {
    ...fault.params,
    workload: workload.name,
    request,
    needed,
    used: figure('used'),
    hard: figure('limited'),
  };
  return { ...fault, params, patch: { [`/spec/hard/${resource.replaceAll('/', '~1')}`]: needed }, victims: [workload] };
}

function byWebhook(cluster: Cluster, workload: Workload, message: string): Fault | undefined {
  const [, denier, why = ''] =
    /(?:admission webhook "|AdmissionPolicy ')([^"']+)["'].*? denied[^:]*: ?(.*)/s.exec(message) ?? [];
  if (denier) return faultIn(workload, 'admission_denied', { webhook: denier, why });
  const webhook = /failed calling webhook "([^"]+)"/.exec(message)?.[1];
  if (!webhook) return undefined;
  const [, name = '', namespace = ''] = /https:\/\/([\w-]+)\.([\w-]+)\.svc/.exec(message) ?? [];
  const service = cluster.service(namespace, name);
  return {
    code: 'webhook_unreachable',
    culprit: { kind: 'webhook', name: webhook, namespace: '' },
    params: { webhook, workload: workload.name, why: message.split(': ').at(-1) ?? '' },
    kubectl: ['get', 'validatingwebhookconfigurations,mutatingwebhookconfigurations'],
    victims: [workload],
    dependsOn: service && cluster.workloadsBehind(service),
  };
}

function withoutAccount(cluster: Cluster, workload: Workload, account: string): Fault | undefined {
  const { namespace } = workload;
  const names = cluster.state.serviceAccounts?.filter((each) => each.namespace === namespace).map(({ name }) => name);
  if (names?.includes(account)) return undefined;
  const meant = nearMiss(account, names ?? []);
  if (meant) {
    const kubectl = inNamespace(workload, 'set', 'serviceaccount', refOf(workload), meant);
    return faultIn(workload, 'service_account_misnamed', { account, meant }, { kubectl });
  }
  const kubectl = inNamespace(workload, 'create', 'serviceaccount', account);
  const shared = { kind: 'config', name: account, namespace } as const;
  return faultIn(workload, 'service_account_missing', { account }, { kubectl, shared });
}

function refusalOf(cluster: Cluster, workload: Workload, message: string): Fault | undefined {
  const account = /serviceaccount "([^"]+)" not found/.exec(message)?.[1];
  if (account) return withoutAccount(cluster, workload, account);
  const why = message.replace(/^.*?is (forbidden|invalid): /s, '');
  const [, quota, unset = ''] = /failed quota: ([^:]+): must specify (.*)/.exec(message) ?? [];
  if (quota) return faultIn(workload, 'quota_needs_resources', { quota, unset: unset.replace(/ for: [^;]*/g, '') });
  if (/(maximum|minimum) \S+ usage per|limit to request ratio per/.test(message))
    return faultIn(workload, 'limit_range', { why }, { kubectl: inNamespace(workload, 'describe', 'limitrange') });
  if (message.includes('violates PodSecurity')) return faultIn(workload, 'pod_security', { why });
  return (
    overQuota(cluster, workload, message) ??
    byWebhook(cluster, workload, message) ??
    faultIn(workload, 'pod_refused', { why })
  );
}

/** Why a workload has fewer pods than it wants, or none of its new revision. */
export function notCreated({ cluster }: ClusterView, workload: Workload): Fault | undefined {
  const pods = cluster.livePodsOf(workload);
  const failure = conditionOf(workload, 'ReplicaFailure');
  const isFailing = failure?.status === 'True';
  const isShort = pods.length < workload.desired || workload.updated < workload.desired;
  if (!workload.observed && cluster.now - workload.changedAt > CONTROLLER_TIMEOUT)
    return controllerSilent(cluster, workload);
  if (!isShort && !isFailing) return undefined;

  // The condition keeps the first refusal, while the events follow the latest.
  const [event] = cluster.eventsOf(workload.kind, workload, 'FailedCreate');
  const newestPod = pods[0]?.createdAt ?? 0;
  const isCurrent = event && cluster.now - event.last < LONGEST_RETRY && (isFailing || event.last >= newestPod);
  const message = isCurrent ? event.message : isFailing ? failure.message : undefined;
  const fault = message && refusalOf(cluster, workload, message);
  if (!fault) return undefined;
  return { ...fault, since: failure?.since ?? event?.first, quotes: said(refOf(workload), message) };
}
