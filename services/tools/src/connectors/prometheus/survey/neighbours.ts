import { entryOf } from '@inquest/analysis';
import type { Declaration } from '@inquest/contracts';
import type { ServiceMap } from './service-map';

/** Past this, reading them by name costs about as much as reading everything. */
export const MAX_NEIGHBOURS = 100;
/** Callers only testify, and a few of them are enough for that. */
const MAX_CALLERS = 10;

/** With no more other teams than this, all their stores are read too, in case one is used without a sign. */
const FEW_TEAMS = 10;

/** An alias leads both ways, since either of its names may be the one that has metrics. */
export function withDeclared(map: ServiceMap, declarations: Declaration[]): ServiceMap {
  const callees = new Map([...map.callees].map(([caller, called]) => [caller, new Set(called)]));
  const add = (from: string, to: string): unknown => entryOf(callees, from, () => new Set()).add(to);
  for (const { kind, entity, other = entity } of declarations) {
    if (kind === 'edge' || kind === 'alias') add(entity.name, other.name);
    if (kind === 'alias') add(other.name, entity.name);
  }
  return { ...map, callees };
}

/** The services that one may call, if it is not seen calling any. The engine assumes the same. */
function assumedCallees({ namespaces, calling }: ServiceMap, service: string): string[] {
  if (calling.has(service)) return [];
  const own = [...(namespaces.get(service) ?? [])];
  return [...namespaces].flatMap(([other, theirs]) => (own.some((one) => theirs.has(one)) ? [other] : []));
}

/** The services themselves, and all that they stand on. */
export function beneath(map: ServiceMap, services: string[]): string[] {
  const found = new Set(services);
  for (const service of found) for (const callee of map.callees.get(service) ?? []) found.add(callee);
  return [...new Set([...found, ...services.flatMap((service) => assumedCallees(map, service))])].sort();
}

/** The same, and some of their callers. */
export function around(map: ServiceMap, services: string[]): string[] {
  const callers = [...map.callees].filter(([, called]) => services.some((service) => called.has(service)));
  const some = callers.map(([caller]) => caller).sort();
  return [...new Set([...beneath(map, services), ...some.slice(0, MAX_CALLERS)])].sort();
}

export const namespacesOf = ({ namespaces, addressedIn }: ServiceMap, services: Iterable<string>): Set<string> =>
  new Set(
    [...services].flatMap((service) => [...(namespaces.get(service) ?? []), ...(addressedIn.get(service) ?? [])]),
  );

/**
 * The namespaces whose stores some services may use: all but those that hold another team's application. Undefined where
 * there are too few of those to matter.
 */
export function namespacesWithStoresFor(map: ServiceMap, services: string[]): string[] | undefined {
  const near = namespacesOf(map, services);
  const others = new Set([...namespacesOf(map, map.calling)].filter((namespace) => namespace && !near.has(namespace)));
  if (others.size <= FEW_TEAMS) return undefined;
  return [...namespacesOf(map, map.namespaces.keys()).add('')].filter((namespace) => !others.has(namespace)).sort();
}
