import { TELEMETRY_SINK } from '@inquest/catalogue';
import { entryOf, groupBy } from '../../collections';
import type { Cluster } from './cluster';
import type { Address, Container, Service, Workload } from './state';

/** An address in a workload's settings, and where it leads. */
export interface Call {
  from: Workload;
  address: Address;
  /** It is in a mounted file, which may also hold examples and parts that are not in use. */
  inFile: boolean;
  /** The Service that the host would be, if it is a name in the cluster. */
  wanted?: { namespace: string; name: string };
  service?: Service;
}

/** Programs keep working when they cannot send telemetry, so these addresses often point nowhere without harm. */
export const isTelemetry = ({ setting, host }: Address): boolean => TELEMETRY_SINK.test(`${setting} ${host}`);

export const showAddress = ({ host, port }: Pick<Address, 'host' | 'port'>): string =>
  port ? `${host}:${port}` : host;

/** Reads a host as the cluster's DNS does: `db`, `db.shop`, `db.shop.svc.cluster.local` or `db-0.db.shop.svc`. */
export function serviceNameIn(cluster: Cluster, host: string, home: string): Call['wanted'] {
  if (host === 'localhost') return undefined;
  if (/^[\d.]+$/.test(host)) return cluster.services.find(({ ip }) => ip === host);
  const parts = host.split('.');
  const end = parts.indexOf('svc', 2);
  const [first = '', second = '', third = ''] = end < 0 ? parts : parts.slice(end - 2, end);
  if (end >= 0) return { name: first, namespace: second };
  if (parts.length === 1) return { name: first, namespace: home };
  const isNamespace = (name: string): boolean =>
    name === home || Boolean(cluster.state.namespaces?.some((namespace) => namespace.name === name));
  if (parts.length === 2 && isNamespace(second)) return { name: first, namespace: second };
  // One pod of a StatefulSet, by way of its headless Service.
  return parts.length <= 3 ? cluster.service(third || home, second) : undefined;
}

function addressesOf(cluster: Cluster, namespace: string, container: Container): Pick<Call, 'address' | 'inFile'>[] {
  const fromConfigMaps = container.configMaps.flatMap(({ name, key, setting, files }) => {
    const found = cluster.state.configMaps?.find((each) => each.name === name && each.namespace === namespace);
    // A variable that the container sets itself wins over the ConfigMap's.
    const isTaken = (address: Address): boolean =>
      key ? address.setting === key : files || !container.variables.includes(address.setting);
    return (found?.addresses ?? [])
      .filter(isTaken)
      .map((address) => ({ address: { ...address, setting: setting ?? address.setting }, inFile: files }));
  });
  return [...container.addresses.map((address) => ({ address, inFile: false })), ...fromConfigMaps];
}

/** Who calls whom, by the addresses in the workloads' settings. */
export class Calls {
  readonly all: Call[];
  private readonly byCaller: Map<Workload, Call[]>;
  private readonly byService: Map<Service | undefined, Call[]>;
  private readonly dependents = new Map<Workload, Workload[]>();

  constructor(private readonly cluster: Cluster) {
    const running = cluster.workloads.filter((workload) => cluster.livePodsOf(workload).length);
    this.all = running.flatMap((from) =>
      cluster
        .specOf(from)
        .containers.flatMap((container) => addressesOf(cluster, from.namespace, container))
        .map(({ address, inFile }): Call => {
          const wanted = serviceNameIn(cluster, address.host, from.namespace);
          return { from, address, inFile, wanted, service: wanted && cluster.service(wanted.namespace, wanted.name) };
        }),
    );
    const needed = this.all.filter(({ address }) => !isTelemetry(address));
    this.byCaller = groupBy(needed, ({ from }) => from);
    this.byService = groupBy(needed, ({ service }) => service);
    for (const caller of running)
      for (const callee of this.dependenciesOf(caller)) entryOf(this.dependents, callee, () => []).push(caller);
  }

  /** This and the methods below leave telemetry out. */
  from(workload: Workload): Call[] {
    return this.byCaller.get(workload) ?? [];
  }

  to(service: Service): Call[] {
    return this.byService.get(service) ?? [];
  }

  callersOf(services: Service[]): Workload[] {
    return [...new Set(services.flatMap((service) => this.to(service).map(({ from }) => from)))];
  }

  dependenciesOf(workload: Workload): Workload[] {
    const reached = this.from(workload).flatMap(({ service }) =>
      service ? this.cluster.workloadsBehind(service) : [],
    );
    return [...new Set(reached)].filter((other) => other !== workload);
  }

  dependentsOf(workload: Workload): Workload[] {
    return this.dependents.get(workload) ?? [];
  }
}
