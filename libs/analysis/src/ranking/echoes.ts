import type { Check, Layer } from '@inquest/catalogue';
import type { Cause } from '../causes/cause';

type Table = Partial<Record<Check, Check[]>>;

// An echo is a cause that is only the effect of another, such as a pool that is full because its database is locked.

/** Which mechanisms explain which others on the same entity. */
const ON_ITSELF: Table = {
  surge: ['limit', 'contention', 'stall', 'backlog', 'slow_operation', 'leak', 'down'],
  amplification: ['limit', 'contention', 'slow_operation', 'stall', 'down', 'backlog'],
  contention: ['limit', 'slow_operation', 'stall', 'down', 'backlog'],
  slow_operation: ['limit', 'stall', 'down', 'backlog'],
  leak: ['limit', 'stall', 'down'],
  stall: ['limit', 'down', 'backlog'],
  limit: ['down', 'backlog'],
  mismatch: ['down', 'limit', 'backlog'],
  expiry: ['down'],
  down: ['backlog'],
};

/**
 * The effects that a troubled dependency has on its caller: requests wait, so they pile up, fill its pools and fail its
 * health checks.
 */
const FROM_BELOW: Check[] = ['limit', 'contention', 'backlog', 'slow_operation', 'down'];

/** The effects that extra load has on dependencies. */
const OVERLOAD: Check[] = ['limit', 'contention', 'stall', 'backlog', 'slow_operation', 'down', 'leak', 'surge'];

/** A lock belongs to an earlier incident if its timing score is under this share of the outage's. */
const STALE = 0.6;

/** A process that uses more CPU. Its runtime may say what that does to it. */
export const isBusyProcess = ({ code }: Cause): boolean => code === 'process.cpu';

/** How two causes are placed relative to each other. */
export interface Relation {
  /** `isBelow` means that the second depends on the first, and `isAbove` the reverse. Both hold in a cycle. */
  isBelow: boolean;
  isAbove: boolean;
  /** The second depends on the first through an edge that is not merely assumed. */
  isSurelyBelow: boolean;
  /** The second is known to use a store, and only assumed to use the first. */
  usesAnotherStore: boolean;
  layers: [Layer, Layer];
  /** Only some replicas have it and the others are healthy, so nothing that all replicas share can explain it. */
  confined: [boolean, boolean];
  /** The second is on a balancer's pool that may be the first's service under another name. */
  isAlias: boolean;
  /** The entity's own use of the CPU has risen. */
  isBusy: [boolean, boolean];
  /** The second is a store that gets no more queries than it did before the first began. */
  hasUsualLoad: boolean;
  /** The first began no later than the second, give or take a scrape or two. */
  isNoLater: boolean;
}

function explainsOnItself(cause: Cause, echo: Cause): boolean {
  if (cause.replicas?.length && echo.replicas?.length && cause.partial && !echo.partial && echo.check !== 'down')
    return false;
  if (echo.check === 'down' && echo.stopped) return ['leak', 'limit', 'mismatch'].includes(cause.check) && !cause.weak;
  if (echo.check === 'down' && cause.check === 'contention' && cause.timing < STALE * echo.timing) return false;
  // When two causes describe one mechanism, the one with stronger evidence is kept. When both are outages, the more
  // specific is kept.
  if (cause.check === echo.check)
    return (echo.weak && !cause.weak) || Boolean(cause.stopped) || (isBusyProcess(echo) && !cause.weak);
  return (
    (ON_ITSELF[cause.check]?.includes(echo.check) ?? false) &&
    (!cause.weak || Boolean(echo.weak) || echo.check === 'limit')
  );
}

function explainsFromBelow(
  cause: Cause,
  echo: Cause,
  { layers, confined, isNoLater, isAlias, isSurelyBelow, isBusy, usesAnotherStore }: Relation,
): boolean {
  if (isAlias && layers[0] === 'service' && cause.check !== 'change') return true;
  if (echo.check === 'backlog' && layers[0] === 'service') return cause.check !== 'surge';
  if (layers[0] === 'host')
    return cause.check === 'stall'
      ? echo.check === 'stall' && echo.fault !== 'memory' && !isBusy[1]
      : echo.check !== 'change';
  if (cause.check === 'change' || cause.check === 'surge' || confined[1]) return false;
  // A proxy goes on answering, if only with errors, whatever happens behind it.
  if (layers[1] === 'proxy' && echo.check === 'down') return false;
  if (['store', 'cache', 'queue'].includes(layers[0]) && echo.check === 'limit' && usesAnotherStore) return false;
  // A change with no other evidence counts as a coincidence if a dependency has a known mechanism.
  if (echo.check === 'change') return isSurelyBelow && !cause.weak;
  if (echo.stopped) return cause.check === 'down' && isNoLater && !echo.partial && layers[0] !== 'service';
  // Without its cache, a service does the work itself.
  if (echo.check === 'stall')
    return (
      (layers[0] === 'cache' && ['down', 'amplification'].includes(cause.check)) ||
      (cause.check === 'amplification' && !cause.weak)
    );
  return FROM_BELOW.includes(echo.check) || (echo.code === 'traffic.repeated_calls' && cause.felt.includes('failing'));
}

function explainsFromAbove(cause: Cause, echo: Cause, { confined, isNoLater, layers, isBusy }: Relation): boolean {
  if (cause.check === 'surge' || cause.code === 'traffic.repeated_calls') {
    return OVERLOAD.includes(echo.check) && !echo.stopped && (!cause.weak || Boolean(echo.weak));
  }
  if (cause.check === 'change' && layers[1] !== 'host')
    return Boolean(echo.weak) && isNoLater && echo.check !== 'change';
  // A host is busy because something on it is.
  if (layers[1] === 'host')
    return echo.check === 'stall' && (isBusy[0] || (cause.check !== 'stall' && cause.check !== 'change'));
  // A replica that stalls in a transaction keeps its locks.
  const isStuck = cause.check === 'stall' || (cause.check === 'down' && !cause.stopped);
  return (
    isStuck &&
    isNoLater &&
    (confined[0] || (cause.check === 'stall' && !cause.weak)) &&
    ['contention', 'slow_operation', 'limit'].includes(echo.check)
  );
}

/** Whether one cause accounts for another, which is then only its echo. */
export function explains(cause: Cause, echo: Cause, relation: Relation): boolean {
  if (echo.ofObject && (cause.ofObject || !echo.weak)) return false;
  // The object says why a workload is down, where its metrics only say that it is.
  if (cause.ofObject && cause.entity === echo.entity) return !cause.weak;
  if (cause.victims?.some(({ name }) => name === echo.entity.name)) return true;
  if (cause.entity === echo.entity) return explainsOnItself(cause, echo);
  const [ours, theirs] = relation.layers;
  // Requests that a cache does not answer go to the store, which then counts more queries.
  if (ours === 'cache' && theirs === 'store') {
    return (
      ['down', 'amplification'].includes(cause.check) &&
      relation.isNoLater &&
      !relation.hasUsualLoad &&
      (OVERLOAD.includes(echo.check) || echo.check === 'amplification') &&
      echo.check !== 'down' &&
      !cause.weak
    );
  }
  return (
    (relation.isAbove && explainsFromAbove(cause, echo, relation)) ||
    (relation.isBelow && explainsFromBelow(cause, echo, relation))
  );
}
