import { type AlertSubject, followsNodeLoss, isNodeLoss, labelValue, ownerIn, subjectOf } from '@inquest/catalogue';
import type { Labels } from '@inquest/contracts';
import { isMachine, type KnownEntity, type SystemMap } from './system-map';

/** Something by which alerts find each other. It matches in its own namespace, or in any if that is empty. */
export interface Tie {
  key: string;
  namespace: string;
}

/** How an alert finds related ones. */
export interface Ties {
  /** It is found by these. */
  own: Tie[];
  /** It joins the open incidents that have one of these. */
  sought: Tie[];
  /** The same rule on the same subject. Only this reopens an incident, since a replaced pod has other labels. */
  same: Tie;
  /** Counts the incidents in which its rule fires. */
  tally: Tie;
}

/** The labels in which a proxy names the pool that an alert is about. */
const POOL_LABELS = ['proxy', 'backend', 'upstream'];
const MAX_KEY = 300;
const MAX_NAMESPACE = 253;

export function tie(key: string, namespace = ''): Tie {
  return {
    key: key.length > MAX_KEY ? key.slice(0, MAX_KEY).toWellFormed() : key,
    namespace: namespace.length > MAX_NAMESPACE ? '' : namespace,
  };
}

/** An incident with a lost node, and one with pods that are missing all over its cluster. */
export const LOST_NODE = tie('lost:*');
export const STRANDED = tie('stranded:*');
/** The rules that tell of missing pods count as one, since each workload sets off only some of them. */
const ruleOf = (name: string): string => (followsNodeLoss(name) ? 'missing pods' : name);
export const widespread = (name: string): Tie => tie(`widespread:${ruleOf(name)}`);
/** The runs of a CronJob may be a day apart. */
export const isTimeless = ({ key }: Tie): boolean => key.startsWith('runs:');

const tieTo = ({ name, labels }: KnownEntity): Tie => tie(`service:${name}`, labels.namespace);

/** The subject, with what the model of the system adds to it. */
function locate(labels: Labels, system: SystemMap): AlertSubject & { entities: KnownEntity[] } {
  const subject = subjectOf(labels);
  const { services, byJob, address, resources, namespace = '' } = subject;
  const place = { cluster: labelValue('cluster', labels) ?? '', namespace };
  const named = (names: (string | undefined)[]): KnownEntity[] =>
    names.flatMap((name) => (name ? system.named(name, place) : []));
  const there = address ? system.at(address, place) : [];
  const machines = there.filter(isMachine).map(({ name }) => name);

  const byLabel = named([...(byJob ? [] : services), ...POOL_LABELS.map((label) => labels[label])]);
  const byAddress = byJob || services.length === 0 ? there.filter((entity) => !isMachine(entity)) : [];
  const found = [byLabel, byAddress, named(services)].find((entities) => entities.length > 0) ?? [];
  const parts = named(resources.map(({ name }) => name)).filter(({ kind }) => kind !== 'service');
  return {
    ...subject,
    // One job may scrape several stores, or hosts, and the model tells them apart.
    services: byJob && found.length + machines.length > 0 ? [] : services,
    hosts: [...new Set([...subject.hosts, ...machines])],
    entities: [...found, ...parts],
  };
}

/** A host's own alerts relate to everything on it. Two services on it do not relate to each other, nor do two disks. */
function hostTies(host: string, role: 'host' | 'disk' | 'on'): Pick<Ties, 'own' | 'sought'> {
  const others = ['host', 'disk', 'on'].filter((other) => other !== role || role === 'host');
  return { own: [tie(`${role}:${host}`)], sought: others.map((other) => tie(`${other}:${host}`)) };
}

/** `group` is the sender's, and `groupBy` the labels that an admin added. */
export function tiesOf(
  { name, labels }: { name: string; labels: Labels },
  system: SystemMap,
  groupBy: string[],
  group?: string,
): Ties {
  const { services, entities, resources, hosts, disk, isRun, namespace = '' } = locate(labels, system);
  const things = [
    ...services.map((service) => tie(`service:${service}`, namespace)),
    ...entities.map((entity) => tie(tieTo(entity).key, entity.labels.namespace ?? namespace)),
    ...resources.map((resource) => tie(`${resource.kind}:${namespace}/${resource.name}`)),
  ];
  const shared = [...things];
  for (const label of groupBy) if (labels[label]) shared.push(tie(`label:${label}=${labels[label]}`));
  if (disk) shared.push(...hosts.map((host) => tie(`mount:${host}:${disk}`)));
  // The sender's group counts only when the alert says nothing else of what it is about.
  if (group && shared.length + hosts.length === 0) shared.push(tie(`group:${group}`));
  // A shared name joins alerts that differ in nothing that matters but their host.
  if (things.length === 0) shared.push(tie(['name', name, labels.job, namespace, ownerIn(labels), disk].join(':')));
  if (isRun) shared.push(tie(`runs:${name}:${services.join()}`, namespace));

  const own = [...shared];
  const sought = [...shared, widespread(name), ...entities.flatMap((entity) => system.joinedTo(entity)).map(tieTo)];
  for (const host of hosts) {
    const ties = hostTies(host, things.length > 0 ? 'on' : disk ? 'disk' : 'host');
    own.push(...ties.own);
    sought.push(...ties.sought);
  }
  if (isNodeLoss(name)) {
    own.push(LOST_NODE, ...hosts.map((host) => tie(`lost:${host}`)));
    sought.push(STRANDED, ...hosts.map((host) => tie(`stranded:${host}`)));
  } else if (followsNodeLoss(name)) {
    const isOnEveryNode = Boolean(labels.daemonset) || things.length + hosts.length === 0;
    const nodes = isOnEveryNode ? ['*'] : entities.flatMap((each) => system.machinesOf(each)).map(({ name }) => name);
    own.push(...nodes.map((node) => tie(`stranded:${node}`)));
    sought.push(...nodes.map((node) => tie(`lost:${node}`)));
  }

  const about = things.length > 0 ? [...new Set(things.map(({ key }) => key))] : [labels.job, ...hosts];
  const same = tie(['same', name, disk, ...about].join(':'), namespace);
  return { own: [...own, same], sought, same, tally: tie(`tally:${ruleOf(name)}`) };
}

/** Every key that placing an alert with these ties may look up. */
export const keysOf = ({ own, sought, tally }: Ties): string[] =>
  [...own, ...sought, tally, LOST_NODE].map(({ key }) => key);
