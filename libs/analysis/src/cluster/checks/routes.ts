import { inNamespace, said, type Fault, type ClusterView } from '../fault';
import { nearMiss } from '../model/selectors';
import type { Route } from '../model/state';
import { withoutService } from './addresses';

type Backend = Route['backends'][number];

function backendFault(
  view: ClusterView,
  route: Route,
  backend: Backend,
): (Pick<Fault, 'code' | 'params'> & Partial<Fault>) | undefined {
  const { cluster } = view;
  const { namespace, port, rule } = backend;
  // The AWS load balancer controller takes this port name to mean an action in an annotation.
  if (!cluster.state.services || !cluster.hasRead(namespace) || port === 'use-annotation') return undefined;
  const service = cluster.service(namespace, backend.service);
  if (!service) {
    const orphan = cluster.workloadsIn(namespace).find(({ name, desired }) => name === backend.service && desired > 0);
    if (orphan) return withoutService(cluster, orphan, route.name, typeof port === 'number' ? port : undefined);
    const services = cluster.servicesIn(namespace);
    const meant = nearMiss(
      backend.service,
      services.map(({ name }) => name),
    );
    const intended = services.find(({ name }) => name === meant);
    const params = { rule, service: backend.service };
    if (intended)
      return {
        code: 'route_misnamed',
        params: { ...params, meant: intended.name },
        victims: cluster.workloadsBehind(intended),
      };
    return { code: 'route_no_service', params };
  }
  if (port === undefined || service.type === 'ExternalName') return undefined;
  if (service.ports.some((each) => each.port === port || each.name === port)) return undefined;
  return {
    code: 'route_port',
    params: { rule, service: service.name, port, offered: service.ports.map((each) => each.port) },
    victims: cluster.workloadsBehind(service),
    since: Math.max(route.changedAt, service.changedAt),
  };
}

/** Why an Ingress, or a Gateway's route, does not lead to a Service. */
export function routeFault(view: ClusterView, route: Route): Fault | undefined {
  const { kind, name, namespace, refusal } = route;
  const ref = `${kind.toLowerCase()}/${name}`;
  const [found] = route.backends.flatMap((backend) => backendFault(view, route, backend) ?? []);
  const fault = found ?? (refusal ? { code: 'route_refused' as const, params: { why: refusal } } : undefined);
  if (!fault) return undefined;
  return {
    culprit: { kind: 'route', name, namespace },
    kubectl: inNamespace(route, 'edit', ref),
    quotes: said(ref, refusal),
    since: route.changedAt,
    ...fault,
    params: { ...fault.params, route: `${kind} ${name}` },
  };
}
