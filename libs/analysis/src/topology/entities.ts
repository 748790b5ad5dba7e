import type { Entity, Labels } from '@inquest/contracts';
import { best, entryOf, itemAt } from '../collections';
import {
  asTechnology,
  EXPORTER,
  hostOf,
  isCustom,
  labelValue,
  type Layer,
  serviceNamesIn,
  type Technology,
  technologyById,
  workloadOf,
} from '@inquest/catalogue';
import { type Component, Components } from './components';
import type { Declared } from './declared';
import type { AnyInput } from '../telemetry';
import type { MetricSeries } from '../series';
import { compareEntities, fits, type Place } from './places';

const ABOUT_THE_PROCESS = /^(process|go|promhttp|scrape)_|^up$/;
const SERVES_REQUESTS =
  /^(?!kube|rest_client|promhttp|apiserver|prometheus)\w*(http|grpc|rpc|request)\w*(_count|_total)(:rate)?$/;
const LAYER_OF_KIND: Partial<Record<Entity['kind'], Layer>> = {
  database: 'store',
  queue: 'queue',
  host: 'host',
  node: 'host',
  volume: 'host',
};
const ABOUT_A_MACHINE = /^(node|k8s_node|kube_node|machine|host|system_(cpu|memory|disk|network|filesystem))_/;
const ABOUT_A_STORE = /^(pg|postgresql|mysql|redis|mongodb|memcached|elasticsearch|(kafka|rabbitmq|nats))_/;

/** The things that telemetry is about. One thing is one object, however completely each source labels it. */
export class Entities {
  private readonly byName = new Map<string, Entity[]>();
  private readonly serviceOfPod = new Map<string, string>();
  private readonly serviceAtAddress = new Map<string, string>();
  private readonly replicas = new Map<string, Set<string>>();
  private readonly serving = new Set<string>();
  private readonly componentOfEntity = new Map<Entity, Component>();
  readonly components: Components;
  /** The admins' checks, by id. */
  readonly checks: ReadonlyMap<string, Technology>;
  /** Where the alert is, which settles a name that exists in several places. */
  readonly home: Place;

  constructor(
    { alert, telemetry }: AnyInput,
    readonly declared: Declared,
  ) {
    this.home = {
      cluster: labelValue('cluster', alert?.labels ?? {}),
      namespace: labelValue('namespace', alert?.labels ?? {}),
    };
    const checks = telemetry.flatMap((one) => one.checks ?? []).map(asTechnology);
    this.checks = new Map(checks.map((check) => [check.id, check]));
    const series = telemetry.flatMap(({ metrics = [] }) => metrics);
    const ofServices = series.filter(
      ({ technology }) => !technology || this.technologyOf(technology)?.entity.layer === 'service',
    );
    for (const { name, labels } of ofServices) {
      const service = labels.service ?? labels.job;
      if (service && !labels.client && SERVES_REQUESTS.test(name)) this.serving.add(service);
    }
    this.components = new Components(
      series.flatMap(({ technology: id, labels }) => {
        const technology = this.technologyOf(id);
        return technology ? [{ technology, labels }] : [];
      }),
      this.serving,
      (name) => declared.nameOf(name),
    );
    for (const component of this.components.all) {
      entryOf(this.byName, component.entity.name, (): Entity[] => []).push(component.entity);
      this.componentOfEntity.set(component.entity, component);
    }
    for (const { labels, technology } of ofServices) {
      const service = labels.service ?? labels.job;
      if (!service || this.isExporter(service) || this.reportedBy(labels).length) continue;
      if (labels.address) this.serviceAtAddress.set(labels.address, service);
      if (labels.pod && labels.service) this.serviceOfPod.set(labels.pod, service);
      if (!labels.instance || (technology && this.technologyOf(technology)?.entity.ofPod)) continue;
      // One job may scrape the pods of many workloads, as a mesh's does.
      const owner = this.serviceIn(labels) ?? declared.nameOf(service);
      this.serviceAtAddress.set(labels.instance, owner);
      entryOf(this.replicas, owner, () => new Set()).add(labels.instance);
    }
    // Series with the most labels go first, so that a series with fewer joins an existing entity and does not create
    // its own.
    for (const one of series) if (one.labels.cluster && one.labels.namespace) this.ownerOf(one);
    for (const one of series) if (one.labels.cluster || one.labels.namespace) this.ownerOf(one);
  }

  get all(): Entity[] {
    return [...this.byName.values()].flat();
  }

  /** A built-in technology, or an admin's check. */
  technologyOf(id = ''): Technology | undefined {
    return technologyById(id) ?? this.checks.get(id);
  }

  /** Makes an entity a component that no series describes. */
  addComponent(component: Component): void {
    this.componentOfEntity.set(component.entity, component);
  }

  componentOf(entity: Entity): Component | undefined {
    return this.componentOfEntity.get(entity);
  }

  layerOf(entity: Entity): Layer {
    return this.componentOf(entity)?.layer ?? LAYER_OF_KIND[entity.kind] ?? 'service';
  }

  /** Where it is: a component's addresses, or those at which a service's replicas are scraped. */
  addressesOf(entity: Entity): string[] {
    return this.componentOf(entity)?.addresses ?? [...(this.replicas.get(entity.name) ?? [])];
  }

  /** The components that a scrape target reports on, unless the target is a service in its own right. */
  reportedBy(labels: Labels): Component[] {
    return this.serving.has(labels.service ?? labels.job ?? '') ? [] : this.components.onTarget(labels);
  }

  private isExporter(name: string): boolean {
    return EXPORTER.test(name) && !this.serving.has(name);
  }

  named(name: string): Entity[] {
    return this.byName.get(this.declared.nameOf(name)) ?? [];
  }

  get(given: string, place: Place = {}, kind: Entity['kind'] = 'service'): Entity {
    const name = this.declared.nameOf(given);
    const namesakes = entryOf(this.byName, name, (): Entity[] => []);
    const candidates = namesakes.filter((entity) => fits(entity.labels, place));
    if (candidates.length) return this.nearest(candidates, this.home);
    const { cluster, namespace } = place;
    const entity = { kind, name, labels: { ...(cluster && { cluster }), ...(namespace && { namespace }) } };
    namesakes.push(entity);
    return entity;
  }

  /** The other end of a call, by its name or address. It is in the same cluster, and perhaps the same namespace. */
  peer(address: string, place: Place): Entity {
    const host = address.replace(/(\.[\w-]+\.svc(\.[\w.]+)?)?(:\d+)?$/, '');
    const isKnown = (name: string): boolean => this.named(name).length > 0;
    const atAddress = this.declared.nameOf(address) === address ? this.serviceAtAddress.get(address) : undefined;
    const name = atAddress ?? (!isKnown(address) && isKnown(host) ? host : address);
    const candidates = this.named(name).filter((entity) => fits(entity.labels, { cluster: place.cluster }));
    return candidates.length ? this.nearest(candidates, place) : this.get(name, place);
  }

  /** The service that labels are about: never the exporter that reported them, and a workload and not its pod. */
  serviceIn(labels: Labels): string | undefined {
    return this.serviceAmong(serviceNamesIn(labels, this.ownerOfPod));
  }

  readonly ownerOfPod = (pod: string): string => this.serviceOfPod.get(pod) ?? workloadOf(pod);

  /** The first of these names that is not an exporter's. */
  serviceAmong(names: string[]): string | undefined {
    const name = names.find((one) => !this.isExporter(one));
    return name && this.declared.nameOf(name);
  }

  ownerOf({ name, labels, technology: id }: Pick<MetricSeries, 'name' | 'labels' | 'technology'>): Entity | undefined {
    const technology = this.technologyOf(id);
    if (technology && technology.entity.layer !== 'service') return this.components.of(technology, labels)?.entity;
    if (technology && labels.entity) return this.get(labels.entity, labels, technology.entity.kind);
    const [component] = technology?.entity.ofPod ? [] : this.reportedBy(labels);
    // An exporter only reports on something else, so the metrics of its own process do not describe that thing.
    const isOfExporter = component?.technology.entity.exporter && !(technology && isCustom(technology));
    if (component) return isOfExporter ? undefined : component.entity;
    const reporter = [labels.service, labels.job].find((label) => label && this.isExporter(label));
    if (reporter && ABOUT_THE_PROCESS.test(name)) return undefined;
    if (isAboutAMachine(name) && (labels.node || reporter || !labels.service)) {
      const machine = labels.node ?? (labels.instance && hostOf(labels.instance));
      return machine ? this.get(machine, { cluster: labels.cluster }, labels.node ? 'node' : 'host') : undefined;
    }
    // An admin's check says that its series are about something, whatever the job is called.
    const service = this.serviceIn(labels) ?? (technology && isCustom(technology) ? reporter : undefined);
    if (service) return this.get(service, labels);
    const [, store, queue] = ABOUT_A_STORE.exec(name) ?? [];
    if (!store) return undefined;
    return this.get(reporter?.replace(/[-_]?exporter/i, '') || store, labels, queue ? 'queue' : 'database');
  }

  private nearest(candidates: Entity[], place: Place): Entity {
    const first = itemAt(candidates, 0);
    if (candidates.length === 1) return first;
    const closeness = ({ labels }: Entity): number =>
      2 * Number(labels.cluster === place.cluster) + Number(labels.namespace === place.namespace);
    return best(candidates.toSorted(compareEntities), closeness) ?? first;
  }
}

export const isAboutAMachine = (metric: string): boolean =>
  // Recording rules such as node_namespace_pod_container:... are named after their labels, and are about pods.
  ABOUT_A_MACHINE.test(metric) && !/^\w*pod\w*:/.test(metric);

export const isMachine = ({ kind }: Entity): boolean => kind === 'node' || kind === 'host';
