import { hostOf, isCustom, type Layer, type Technology } from '@inquest/catalogue';
import type { Entity, Labels } from '@inquest/contracts';
import { entryOf, groupBy } from '../collections';

/** A store, queue, proxy, host or probed address: an entity that a technology of the catalogue describes. */
export interface Component {
  entity: Entity;
  technology: Technology;
  layer: Layer;
  /** Where it is, by its own address or else by its reporter's. */
  addresses: string[];
  /** Only a connection to it makes it known, which is no sign that anything here uses it. */
  unmonitored?: boolean;
  /** The services that its own sessions show. */
  users?: Entity[];
}

/** A job such as `db-exporter` or `prometheus-db-exporter` is named after what it watches. */
const EXPORTER_WORDS = /^prometheus[-_](?=.+exporter)|[-_]?(exporters?|metrics)(?=$|[-_])/gi;
const IP_ADDRESS = /^[\d.]+$|^\[|^localhost$/;

const targetOf = ({ cluster = '', job = '', instance = '', pod = '' }: Labels): string =>
  `${cluster}\0${job}\0${instance || pod}`;

function keyOf({ id, entity }: Technology, labels: Labels): string {
  if (entity.layer === 'host') return `${labels.cluster}\0${labels.node ?? hostOf(labels.instance ?? '')}`;
  if (labels.entity) return `${id}\0${labels.cluster}\0${labels.namespace}\0${labels.entity}`;
  // The replicas of a proxy are one proxy. Two servers of a store are two stores.
  if (entity.layer === 'proxy') return `${id}\0${labels.cluster}\0${labels.namespace}\0${labels.service ?? labels.job}`;
  return `${id}\0${targetOf(labels)}`;
}

function nameOf({ id, entity }: Technology, labels: Labels): string {
  if (entity.layer === 'host') return labels.node ?? hostOf(labels.instance ?? id);
  return labels.entity ?? ((labels.service ?? labels.job ?? '').replace(EXPORTER_WORDS, '') || id);
}

function componentOf(technology: Technology, all: Labels[]): Component {
  const labels = Object.assign({}, ...all.toReversed()) as Labels;
  const { layer, kind } = technology.entity;
  const distinct = (name: string): string[] => [...new Set(all.flatMap((one) => one[name] ?? []))];
  const shown = [
    'cluster',
    ...(layer === 'host' ? [] : ['namespace']),
    ...(labels.entity ? [] : ['job', 'instance', 'address']),
  ];
  const kept = shown.flatMap((name) => (distinct(name).length === 1 ? [[name, labels[name] ?? '']] : []));
  const entity = {
    kind: layer === 'host' && labels.node ? 'node' : kind,
    name: nameOf(technology, labels),
    labels: Object.fromEntries(kept) as Labels,
  };
  const addresses = labels.entity
    ? [labels.entity]
    : [...distinct('address'), ...distinct('instance'), ...distinct('pod')];
  return { entity, technology, layer, addresses };
}

/** Servers that share a job are told apart by their host's name, or else by their address. */
function tellApart(namesakes: Component[]): void {
  // Exporters that run beside their servers all say `localhost`.
  const ownAddressOf = (one: Component): string | undefined =>
    one.addresses.find((address) => !namesakes.some((other) => other !== one && other.addresses.includes(address)));
  const addresses = namesakes.map((one) => ownAddressOf(one) ?? one.addresses[0]);
  const hosts = addresses.map((address = '') => hostOf(address));
  const byHost = new Set(hosts).size === hosts.length && hosts.every((host) => host && !IP_ADDRESS.test(host));
  namesakes.forEach(({ entity, technology }, index) => {
    entity.name = byHost ? (hosts[index] ?? '') : `${entity.name} (${addresses[index] ?? technology.title})`;
  });
}

/** The components that some series describe, each once. */
export class Components {
  private readonly byKey = new Map<string, Component>();
  private readonly byTarget = new Map<string, Component[]>();

  /** `serviceNames` are taken: a component that shares a job with a service gets a name of its own. */
  constructor(
    series: { technology: Technology; labels: Labels }[],
    serviceNames: ReadonlySet<string>,
    realNameOf: (name: string) => string,
  ) {
    const found = new Map<string, { technology: Technology; all: Labels[] }>();
    const described = series.filter(({ technology }) => technology.entity.layer !== 'service');
    const builtIn = new Set(
      described.flatMap(({ technology, labels }) => (isCustom(technology) ? [] : targetOf(labels))),
    );
    for (const { technology, labels } of described) {
      // An admin's check on a target that is known already adds to that entity, and founds no other.
      if (isCustom(technology) && !labels.entity && builtIn.has(targetOf(labels))) continue;
      entryOf(found, keyOf(technology, labels), () => ({ technology, all: [] })).all.push(labels);
    }
    for (const [key, { technology, all }] of [...found].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const component = componentOf(technology, all);
      this.byKey.set(key, component);
      for (const target of new Set(all.map(targetOf))) entryOf(this.byTarget, target, () => []).push(component);
    }
    const named = this.all.filter(({ technology, layer }) => !technology.entity.namedBy && layer !== 'host');
    for (const { entity, technology } of named) if (serviceNames.has(entity.name)) entity.name += `-${technology.id}`;
    const places = groupBy(named, ({ entity: { name, labels } }) => `${name}\0${labels.cluster}\0${labels.namespace}`);
    for (const namesakes of places.values()) if (namesakes.length > 1) tellApart(namesakes);
    for (const component of this.all) this.rename(component, realNameOf(component.entity.name));
  }

  get all(): Component[] {
    return [...new Set(this.byKey.values())];
  }

  /** Gives a component the name that people know it by. If another has that name, the two are one. */
  private rename(component: Component, name: string): void {
    const { entity } = component;
    if (name === entity.name) return;
    const { cluster } = entity.labels;
    const real = this.all.find(
      ({ entity: other }) =>
        other.name === name && (other.labels.cluster ?? cluster) === (cluster ?? other.labels.cluster),
    );
    entity.name = name;
    if (!real) return;
    real.addresses.push(...component.addresses);
    const replaced = (one: Component): Component => (one === component ? real : one);
    for (const [key, one] of this.byKey) this.byKey.set(key, replaced(one));
    for (const [target, all] of this.byTarget) this.byTarget.set(target, all.map(replaced));
  }

  of(technology: Technology, labels: Labels): Component | undefined {
    return this.byKey.get(keyOf(technology, labels)) ?? (isCustom(technology) ? this.onTarget(labels)[0] : undefined);
  }

  /** What the scrape target with these labels reports on. */
  onTarget(labels: Labels): Component[] {
    return this.byTarget.get(targetOf(labels)) ?? [];
  }
}
