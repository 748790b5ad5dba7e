import { logged, type Fault, type ClusterView } from '../fault';
import type { Call } from '../model/calls';
import type { SignKind } from '../model/log-signs';
import type { Workload } from '../model/state';
import { addressFault, aliasFault, dnsFault } from './addresses';
import { currentErrorsOf, errorsOfCall } from './complaints';
import { isStore, loggedFault } from './logged-errors';
import { blockedCall, isolated } from './policies';

/** An error must be logged this many times, because a single one may be chance. */
const REPEATED = 3;
/** Errors that mean the same in any program, and that no user of it can provoke. */
const TELLING: SignKind[] = ['connections_full', 'read_only_store', 'no_database', 'disk_full', 'out_of_memory'];
const MISADDRESSED: Fault['code'][] = ['store_port', 'address_port', 'address_misnamed', 'service_missing'];
const STORE_LOGIN = /access denied for user|password authentication failed|WRONGPASS|NOAUTH|ACCESS_REFUSED|mongo/i;

function callFault(view: ClusterView, call: Call): Fault | undefined {
  const quotes = errorsOfCall(view.cluster, call);
  const fault = addressFault(view, call, quotes.length > 0);
  return fault ? { ...fault, quotes } : blockedCall(view, call);
}

/** A workload can be ready and fail every request. Its log is then the only sign. */
function complaint(view: ClusterView, workload: Workload): Fault | undefined {
  const { cluster } = view;
  // A store logs the mistakes of its clients.
  if (isStore(view, workload)) return undefined;
  for (const { container: name, signs } of currentErrorsOf(cluster, workload)) {
    const container = cluster.specOf(workload).containers.find((each) => each.name === name);
    const lookups = signs.filter(({ kind }) => kind === 'unknown_host');
    const ofDns = lookups.length >= REPEATED ? dnsFault(view, workload, true) : undefined;
    if (ofDns) return { ...ofDns, quotes: logged(`${workload.name}/${name}`, lookups) };
    const telling = signs.filter(
      ({ kind, text }) => TELLING.includes(kind) || (kind === 'login_refused' && STORE_LOGIN.test(text)),
    );
    const fault = container && telling.length >= REPEATED ? loggedFault(view, workload, container, telling) : undefined;
    if (fault) return { ...fault, doubt: 'likely', cutsOff: true };
    // Failed connections are common in any log, and count only where the objects show why they must fail.
    const failed = signs.filter(({ kind }) => kind === 'unreachable' || kind === 'unknown_host');
    const ofAddress =
      container && failed.length >= REPEATED ? loggedFault(view, workload, container, failed) : undefined;
    if (ofAddress && MISADDRESSED.includes(ofAddress.code)) return { ...ofAddress, doubt: 'likely', cutsOff: true };
  }
  return undefined;
}

/** What keeps a workload from reaching others, or from being reached, whether or not its pods are ready. */
export function trafficFaults(view: ClusterView, workload: Workload): Fault[] {
  const ofCalls = view.calls.from(workload).map((call) => callFault(view, call));
  const ofLog = view.cluster.readyCount(workload) ? complaint(view, workload) : undefined;
  return [
    ...ofCalls,
    ofLog,
    dnsFault(view, workload, false),
    aliasFault(view, workload),
    isolated(view, workload),
  ].flatMap((fault) => fault ?? []);
}
