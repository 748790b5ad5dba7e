import { STORE_CLIENTS } from '@inquest/catalogue';
import { highest } from '../../collections';
import { shorten } from '../../wording';
import { culpritOf, faultIn, inNamespace, logged, refOf, type Fault, type ClusterView } from '../fault';
import { isTelemetry, serviceNameIn, showAddress } from '../model/calls';
import { lookedUp, namesHost, type Sign, type SignKind } from '../model/log-signs';
import { portsOf } from '../model/resources';
import type { Container, Service, Workload } from '../model/state';
import type { FaultCode } from '../words/faults';
import { orNone, part } from '../words/parts';
import { addressFault, dnsFault } from './addresses';
import { namesCall } from './complaints';

/** The kinds of server that are known by their image, as well as by the words of their errors and clients. */
const STORES = STORE_CLIENTS.flatMap(({ image, words }) => (image ? [{ image, words }] : []));

/** Signs whose cause lies in the container itself. */
const OWN: Partial<Record<SignKind, FaultCode>> = {
  out_of_memory: 'heap_exhausted',
  disk_full: 'disk_full',
  read_only_files: 'read_only_files',
  permission: 'permission_denied',
  wrong_platform: 'image_platform',
  certificate: 'certificate_rejected',
  missing_setting: 'setting_missing',
};

const EXACT: SignKind[] = ['connections_full', 'read_only_store', 'login_refused', 'no_database', 'port_in_use'];
const VAGUE: SignKind[] = ['unreachable', 'waiting'];

const QUOTE_LENGTH = 240;
/** A time near the start of a line, with all that comes before it. */
const STAMP = /^[^{]{0,40}?\d\d:\d\d:\d\d[\d.,]*(Z|[+-][\d:]+| UTC)?[\]\s#*:|-]*/;

export const quoteOf = ({ text }: { text: string }): string => shorten(text.replace(STAMP, '').trim(), QUOTE_LENGTH);

const runs = ({ cluster }: ClusterView, workload: Workload, image: RegExp): boolean =>
  cluster
    .specOf(workload)
    .containers.some((one) => one.role === 'main' && image.test(one.image) && !/exporter/.test(one.image));

export const isStore = (view: ClusterView, workload: Workload): boolean =>
  STORES.some(({ image }) => runs(view, workload, image));

/** The Service that the lines name, with the port if they give one. A Service's name may be an everyday word. */
function serviceNamed(
  { cluster }: ClusterView,
  workload: Workload,
  texts: string[],
): { service: Service; port?: number } | undefined {
  for (const text of texts) {
    for (const [, host = '', port] of text.toLowerCase().matchAll(/([a-z\d][a-z\d.-]*)(?:\/[\d.]+)?:(\d{2,5})\b/g)) {
      const wanted = serviceNameIn(cluster, host, workload.namespace);
      const service = wanted && cluster.service(wanted.namespace, wanted.name);
      if (service && port !== '53') return { service, port: Number(port) };
    }
  }
  return undefined;
}

/** The workloads that an error is about, by the address in it or else by the kind of server that uses those words. */
function serversOf(view: ClusterView, workload: Workload, texts: string[]): Workload[] {
  const { cluster, calls } = view;
  const call = calls.from(workload).find((each) => texts.some((text) => namesCall(text, each)));
  const service = call?.service ?? serviceNamed(view, workload, texts)?.service;
  if (service) return cluster.workloadsBehind(service).filter((other) => other !== workload);
  const store = STORES.find(({ words }) => texts.some((text) => words.test(text)));
  if (!store) return [];
  const isIt = (other: Workload): boolean =>
    other !== workload && other.kind !== 'Job' && runs(view, other, store.image);
  const called = calls.dependenciesOf(workload).filter(isIt);
  if (called.length) return called;
  // Its address is in a Secret. The store is the one of its kind, or the one whose name begins most like its own.
  const stores = cluster.workloadsIn(workload.namespace).filter(isIt);
  const likeness = ({ name }: Workload): number =>
    [...`${name} `].findIndex((letter, index) => letter !== workload.name[index]);
  const most = highest(stores, likeness);
  return most > 1 ? stores.filter((one) => likeness(one) === most) : stores;
}

/** A variable gives the port of a store whose host is out of sight, and no Service of that store has the port. */
function wrongStorePort(
  { cluster }: ClusterView,
  workload: Workload,
  container: Container,
  servers: Workload[],
): Fault | undefined {
  const services = cluster.services.filter((service) =>
    cluster.workloadsBehind(service).some((one) => servers.includes(one)),
  );
  const offered = [...new Set(services.flatMap(({ ports }) => ports.map(({ port }) => port)))];
  const isOfStore = (setting: string): boolean => {
    const store = STORES.find(({ words }) => words.test(setting));
    return store
      ? servers.some((server) => cluster.specOf(server).containers.some(({ image }) => store.image.test(image)))
      : /(^|_)(db|database)_/i.test(setting);
  };
  const wrong = container.settingPorts.find(({ setting, port }) => isOfStore(setting) && !offered.includes(port));
  const [service] = services;
  return wrong && service && faultIn(workload, 'store_port', { ...wrong, service: service.name, offered });
}

function cannotConnect(
  view: ClusterView,
  workload: Workload,
  container: Container,
  sign: Sign,
  texts: string[],
): Fault {
  const { cluster, calls } = view;
  const line = quoteOf(sign);
  const call = calls.all.find((each) => each.from === workload && texts.some((text) => namesCall(text, each)));
  const host = sign.kind === 'unknown_host' ? (call?.address.host ?? lookedUp(sign.text)) : undefined;
  const named = serviceNamed(view, workload, texts);
  // An address that comes from a Secret or from the image is known only by the log.
  const heard = host ? { host } : named && { host: named.service.name, port: named.port };
  const wanted = named?.service ?? (host ? serviceNameIn(cluster, host, workload.namespace) : undefined);
  const service = wanted && cluster.service(wanted.namespace, wanted.name);
  const used =
    call ?? (heard && { from: workload, address: { ...heard, setting: '' }, inFile: false, wanted, service });
  const servers = serversOf(view, workload, texts);
  const ofAddress = used ? addressFault(view, used, true) : wrongStorePort(view, workload, container, servers);
  if (ofAddress) return ofAddress;
  // A server that is still starting, or has come up since, is no fault of its clients.
  const wasUp = servers.every((one) =>
    cluster.livePodsOf(one).some(({ ready, readySince = 0 }) => ready && readySince <= sign.time),
  );
  if (sign.kind === 'unknown_host') {
    const dns = cluster.workloadsIn('kube-system').filter(({ labels }) => labels['k8s-app'] === 'kube-dns');
    const fault = faultIn(workload, 'name_not_resolved', { host: host ?? part('kubernetes.a_host'), line });
    // A headless Service has no name in DNS while none of its pods is ready.
    const dependsOn = [...dns, ...servers, ...(service ? cluster.workloadsBehind(service) : [])];
    return (
      dnsFault(view, workload, true) ?? { ...fault, dependsOn, doubt: wasUp ? (host ? undefined : 'likely') : 'lead' }
    );
  }
  const target = used ? showAddress(used.address) : servers.length === 1 ? servers[0]?.name : undefined;
  const [server] = servers;
  return faultIn(
    workload,
    target ? 'cannot_connect' : 'cannot_connect_unnamed',
    { target: target ?? '', line },
    {
      dependsOn: servers.length || used ? servers : calls.dependenciesOf(workload),
      shared: server && servers.length === 1 ? culpritOf(server) : undefined,
      doubt: wasUp ? 'likely' : 'lead',
    },
  );
}

/** The containers of a pod share their ports. `line` may say which one was taken. */
export function portConflict(
  { cluster }: ClusterView,
  workload: Workload,
  container: Container,
  line = '',
): Fault | undefined {
  const numbers: string[] = line.match(/\d+/g) ?? [];
  // With no log to go by, only declared ports count: containers are often told of each other's.
  const listened = (one: Container): number[] =>
    line ? portsOf(one) : one.ports.filter(({ protocol }) => protocol === 'TCP').map(({ port }) => port);
  const own = listened(container);
  const isClashing = (port: number): boolean => numbers.includes(String(port)) || own.includes(port);
  for (const other of cluster.specOf(workload).containers) {
    const port = other.name === container.name || other.role === 'init' ? undefined : listened(other).find(isClashing);
    if (port) return faultIn(workload, 'port_conflict', { container: container.name, other: other.name, port });
  }
  return undefined;
}

function bySign(view: ClusterView, workload: Workload, container: Container, sign: Sign, texts: string[]): Fault {
  const params = { container: container.name, line: quoteOf(sign), image: container.image };
  const own = OWN[sign.kind];
  if (own) {
    const { mounts } = container;
    return faultIn(workload, own, {
      ...params,
      user: container.user ?? part('kubernetes.image_user'),
      mounts: orNone(mounts),
    });
  }
  if (sign.kind === 'port_in_use')
    return portConflict(view, workload, container, sign.text) ?? faultIn(workload, 'port_in_use', params);
  if (VAGUE.includes(sign.kind) || sign.kind === 'unknown_host')
    return cannotConnect(view, workload, container, sign, texts);
  const servers = serversOf(view, workload, texts);
  // A limit on one account is that client's trouble.
  const server =
    servers.length === 1 && !/user.*(has exceeded|more than)|for role/i.test(sign.text) ? servers[0] : undefined;
  if (sign.kind === 'login_refused' || sign.kind === 'no_database') {
    const kubectl = inNamespace(workload, 'set', 'env', refOf(workload), '--list');
    const code = sign.kind === 'no_database' ? 'database_missing' : 'login_refused';
    return faultIn(workload, code, params, { kubectl, shared: server && culpritOf(server) });
  }
  // The server's own state is at fault, whichever client meets it.
  const code = sign.kind === 'connections_full' ? 'connections_exhausted' : 'store_read_only';
  const logs = (owner: Workload): string[] => inNamespace(owner, 'logs', refOf(owner), '--tail=50');
  if (!server) return faultIn(workload, code, { ...params, client: workload.name }, { kubectl: logs(workload) });
  return faultIn(server, code, { ...params, client: workload.name }, { victims: [workload], kubectl: logs(server) });
}

/**
 * Follows the errors in a container's log, the latest first, to what they name. Libraries wrap an error in vaguer
 * ones, so "could not connect" counts only where no line says why.
 */
export function loggedFault(
  view: ClusterView,
  workload: Workload,
  container: Container,
  all: Sign[],
): Fault | undefined {
  const telemetry = container.addresses.filter(isTelemetry);
  // Only an init container is stopped by what it waits for, and no program by its telemetry.
  const signs = all.filter(
    ({ kind, text }) =>
      (kind !== 'waiting' || container.role === 'init') && !telemetry.some(({ host }) => namesHost(text, host)),
  );
  const sign =
    signs.find(({ kind }) => EXACT.includes(kind)) ?? signs.find(({ kind }) => !VAGUE.includes(kind)) ?? signs[0];
  if (!sign) return undefined;
  const alike = signs.filter(({ kind }) => kind === sign.kind);
  const texts = [...alike, ...signs].map(({ text }) => text);
  const fault = bySign(view, workload, container, sign, texts);
  return { ...fault, quotes: logged(`${workload.name}/${container.name}`, alike) };
}
