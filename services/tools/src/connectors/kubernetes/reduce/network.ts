import type { Service as RawService } from 'kubernetes-types/core/v1';
import type { ObjectMeta } from 'kubernetes-types/meta/v1';
import type {
  Ingress,
  IngressBackend,
  NetworkPolicy,
  NetworkPolicyPeer,
  NetworkPolicyPort,
} from 'kubernetes-types/networking/v1';
import type { Policy, PolicyRule, Route, Service } from '@inquest/analysis/cluster';
import { clipped, metaOf, selectorOf, type RawCondition } from './fields';

export function serviceOf(object: RawService): Service {
  const { type = 'ClusterIP', clusterIP, selector = {}, ports = [] } = object.spec ?? {};
  return {
    ...metaOf(object),
    type,
    ip: clusterIP === 'None' ? undefined : clusterIP,
    selector,
    ports: ports.map(({ port, protocol = 'TCP', targetPort, name }) => ({
      port,
      protocol,
      target: targetPort ?? port,
      name,
    })),
  };
}

export function ingressOf(object: Ingress): Route {
  const meta = metaOf(object);
  const backendOf = (rule: string, { service }: IngressBackend = {}): Route['backends'] =>
    service
      ? [{ rule, namespace: meta.namespace, service: service.name, port: service.port?.number ?? service.port?.name }]
      : [];
  const { rules = [], defaultBackend } = object.spec ?? {};
  const ofRules = rules.flatMap(({ host = '', http }) =>
    (http?.paths ?? []).flatMap(({ path = '/', backend }) => backendOf(`${host}${path}`, backend)),
  );
  return { ...meta, kind: 'Ingress', backends: [...ofRules, ...backendOf('*', defaultBackend)] };
}

/** An HTTPRoute or a GRPCRoute. */
export interface GatewayRoute {
  metadata?: ObjectMeta;
  spec?: {
    hostnames?: string[];
    rules?: {
      matches?: { path?: { value?: string } }[];
      backendRefs?: { kind?: string; name: string; namespace?: string; port?: number; weight?: number }[];
    }[];
  };
  status?: { parents?: { conditions?: RawCondition[] }[] };
}

export function gatewayRouteOf(kind: string, object: GatewayRoute): Route {
  const meta = metaOf(object);
  const { hostnames: [host = ''] = [], rules = [] } = object.spec ?? {};
  const backends = rules.flatMap(({ matches, backendRefs = [] }) =>
    backendRefs
      .filter((ref) => (ref.kind ?? 'Service') === 'Service' && ref.weight !== 0)
      .map(({ name, namespace = meta.namespace, port }) => ({
        rule: `${host}${matches?.[0]?.path?.value ?? '/'}`,
        namespace,
        service: name,
        port,
      })),
  );
  const refusals = (object.status?.parents ?? []).map(({ conditions = [] }) =>
    conditions.find(({ type, status }) => ['Accepted', 'ResolvedRefs'].includes(type) && status === 'False'),
  );
  const [refusal] = refusals.every(Boolean) ? refusals : [];
  return { ...meta, kind, backends, refusal: refusal && clipped(refusal.message || (refusal.reason ?? '')) };
}

function ruleOf(peers: NetworkPolicyPeer[] = [], ports: NetworkPolicyPort[] = []): PolicyRule {
  return {
    peers: peers.map(({ podSelector, namespaceSelector, ipBlock }) => ({
      pods: podSelector && selectorOf(podSelector),
      namespaces: namespaceSelector && selectorOf(namespaceSelector),
      block: ipBlock?.cidr,
    })),
    ports: ports.map(({ protocol = 'TCP', port, endPort }) => ({ protocol, port, endPort })),
  };
}

export function policyOf(object: NetworkPolicy): Policy {
  const { podSelector, policyTypes = ['Ingress'], ingress = [], egress = [] } = object.spec ?? {};
  return {
    ...metaOf(object),
    selector: selectorOf(podSelector),
    ingress: policyTypes.includes('Ingress') ? ingress.map(({ from, ports }) => ruleOf(from, ports)) : undefined,
    egress: policyTypes.includes('Egress') ? egress.map(({ to, ports }) => ruleOf(to, ports)) : undefined,
  };
}
