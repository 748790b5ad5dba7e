import { type AlertSubject, followsNodeLoss, isNodeLoss, ownerIn, subjectOf } from '@inquest/catalogue';
import type { Labels } from '@inquest/contracts';
import { isMachine, type KnownEntity, type SystemMap } from './system-map';

/** Alerts that share a key are related. A key matches within its namespace, or in every namespace if that is empty. */
export interface GroupingKey {
  key: string;
  namespace: string;
}

/** The keys that relate one alert to incidents. */
export interface GroupingKeys {
  /** These are stored on the alert's incident, so that later alerts can find it. */
  own: GroupingKey[];
  /** The alert joins the open incidents that have one of these keys. */
  wanted: GroupingKey[];
  /**
   * This key stands for the same rule on the same subject, and is the only one that reopens an incident. The
   * fingerprint would not do, because a replaced pod has different labels.
   */
  same: GroupingKey;
  /** Counts the incidents in which its rule fires. */
  tally: GroupingKey;
}

/** The labels in which a proxy names the pool that an alert is about. */
const POOL_LABELS = ['proxy', 'backend', 'upstream'];
const MAX_KEY = 300;
const MAX_NAMESPACE = 253;

export function groupingKey(key: string, namespace = ''): GroupingKey {
  return {
    key: key.length > MAX_KEY ? key.slice(0, MAX_KEY).toWellFormed() : key,
    namespace: namespace.length > MAX_NAMESPACE ? '' : namespace,
  };
}

/** These keys mark an incident with a lost node, and an incident with pods missing all over its cluster. */
export const LOST_NODE = groupingKey('lost:*');
export const STRANDED = groupingKey('stranded:*');
/** All rules about missing pods count as one rule, because each workload triggers only some of them. */
const ruleOf = (name: string): string => (followsNodeLoss(name) ? 'missing pods' : name);
export const widespread = (name: string, namespace: string): GroupingKey =>
  groupingKey(`widespread:${ruleOf(name)}`, namespace);
/** Whether the key matches however far apart the alerts began. The runs of a CronJob may be a day apart. */
export const ignoresTime = ({ key }: GroupingKey): boolean => key.startsWith('runs:');

const serviceKey = ({ name, labels }: KnownEntity): GroupingKey => groupingKey(`service:${name}`, labels.namespace);

/** The services and hosts that an alert is about, and the entities that stand for them in the model of the system. */
interface Located extends Pick<AlertSubject, 'services' | 'hosts'> {
  entities: KnownEntity[];
}

function locate(subject: AlertSubject, labels: Labels, system: SystemMap): Located {
  const { services, hosts, byJob, address, resources, cluster = '', namespace = '' } = subject;
  const place = { cluster, namespace };
  function named(names: (string | undefined)[]): KnownEntity[] {
    const entities: KnownEntity[] = [];
    for (const name of names) if (name) entities.push(...system.named(name, place));
    return entities;
  }
  const there = address ? system.at(address, place) : [];
  const machines = there.filter(isMachine).map(({ name }) => name);

  let found = named([...(byJob ? [] : services), ...POOL_LABELS.map((label) => labels[label])]);
  if (!found.length && (byJob || !services.length)) found = there.filter((entity) => !isMachine(entity));
  if (!found.length && byJob) found = named(services);
  const parts = named(resources.map(({ name }) => name)).filter(({ kind }) => kind !== 'service');
  return {
    // One job may scrape several stores, or hosts, and the model tells them apart.
    services: byJob && found.length + machines.length > 0 ? [] : services,
    hosts: machines.length ? [...new Set([...hosts, ...machines])] : hosts,
    entities: [...found, ...parts],
  };
}

/** A host's own alerts relate to everything on it. Two services on it do not relate to each other, nor do two disks. */
const RELATED_ON_HOST = { host: ['host', 'disk', 'on'], disk: ['host', 'on'], on: ['host', 'disk'] };

/** `group` is the sender's own group key. `groupBy` lists the extra labels that an admin chose to group by. */
export function groupingKeysOf(
  { name, labels }: { name: string; labels: Labels },
  system: SystemMap,
  groupBy: string[],
  group?: string,
): GroupingKeys {
  const subject = subjectOf(labels);
  const { resources, disk, isRun, namespace = '' } = subject;
  const { services, hosts, entities } = locate(subject, labels, system);
  const subjects = [
    ...services.map((service) => groupingKey(`service:${service}`, namespace)),
    ...entities.map((entity) => groupingKey(serviceKey(entity).key, entity.labels.namespace ?? namespace)),
    ...resources.map((resource) => groupingKey(`${resource.kind}:${namespace}/${resource.name}`)),
  ];
  const shared = [...subjects];
  for (const label of groupBy) if (labels[label]) shared.push(groupingKey(`label:${label}=${labels[label]}`));
  if (disk) shared.push(...hosts.map((host) => groupingKey(`mount:${host}:${disk}`)));
  // The sender's group counts only when the alert says nothing else of what it is about.
  if (group && shared.length + hosts.length === 0) shared.push(groupingKey(`group:${group}`));
  // Alerts that name no service or resource are grouped by their rule, across hosts.
  if (subjects.length === 0)
    shared.push(groupingKey(['name', name, labels.job, namespace, ownerIn(labels), disk].join(':')));
  if (isRun) shared.push(groupingKey(`runs:${name}:${services.join()}`, namespace));

  const own = [...shared];
  const wanted = [...shared, widespread(name, namespace)];
  for (const entity of entities) wanted.push(...system.joinedTo(entity).map(serviceKey));
  const role = subjects.length > 0 ? 'on' : disk ? 'disk' : 'host';
  for (const host of hosts) {
    own.push(groupingKey(`${role}:${host}`));
    for (const other of RELATED_ON_HOST[role]) wanted.push(groupingKey(`${other}:${host}`));
  }
  if (isNodeLoss(name)) {
    own.push(LOST_NODE, ...hosts.map((host) => groupingKey(`lost:${host}`)));
    wanted.push(STRANDED, ...hosts.map((host) => groupingKey(`stranded:${host}`)));
  } else if (followsNodeLoss(name)) {
    const isOnEveryNode = Boolean(labels.daemonset) || subjects.length + hosts.length === 0;
    const nodes = isOnEveryNode ? ['*'] : entities.flatMap((each) => system.machinesOf(each)).map(({ name }) => name);
    own.push(...nodes.map((node) => groupingKey(`stranded:${node}`)));
    wanted.push(...nodes.map((node) => groupingKey(`lost:${node}`)));
  }

  const about = subjects.length > 0 ? [...new Set(subjects.map(({ key }) => key))] : [labels.job, ...hosts];
  const same = groupingKey(['same', name, disk, ...about].join(':'), namespace);
  // A lost node strands pods in every namespace.
  const tally = groupingKey(`tally:${ruleOf(name)}`, followsNodeLoss(name) ? '' : namespace);
  return { own: [...own, same], wanted, same, tally };
}

/** Every key that may be looked up while these alerts are grouped. */
export function lookupKeysOf(ofAlerts: GroupingKeys[]): string[] {
  const keys = new Set([LOST_NODE.key]);
  for (const { own, wanted, tally } of ofAlerts) {
    for (const { key } of own) keys.add(key);
    for (const { key } of wanted) keys.add(key);
    keys.add(tally.key);
  }
  return [...keys];
}
