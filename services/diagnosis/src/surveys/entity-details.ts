import type { SystemSurvey } from '@inquest/analysis';
import type { BlindSpot, Change, Edge, EntityRead } from '@inquest/contracts';
import { entityIdOf } from '../system/rows';

/** What the last refresh knows of an entity, beyond its row. */
export interface EntityDetails {
  reads: EntityRead[];
  /** The likeliest of those that it is only assumed to depend on, and how many more there are. */
  assumed: { toId: string; origin: Edge['origin'] }[];
  moreAssumed: number;
  changes: Change[];
}

const MAX_ASSUMED = 8;
const MAX_CHANGES = 10;
export const RECENT_MS = 7 * 24 * 3_600_000;
/** Refreshes overlap, and each dates a restart by its own samples. */
const SAME_TIME_MS = 3 * 60_000;

export function latestChanges(changes: Change[], now: number): Change[] {
  const isSame = (a: Change, b: Change): boolean =>
    a.kind === b.kind &&
    a.description === b.description &&
    Math.abs(Date.parse(a.time) - Date.parse(b.time)) < SAME_TIME_MS;
  const latest: Change[] = [];
  for (const change of changes.toSorted((a, b) => Date.parse(b.time) - Date.parse(a.time))) {
    if (latest.length === MAX_CHANGES || Date.parse(change.time) < now - RECENT_MS) break;
    if (!latest.some((other) => isSame(change, other))) latest.push(change);
  }
  return latest;
}

/** A refresh sees only one hour, so the changes that earlier refreshes saw are kept, even if their source now fails. */
export function detailsOf(
  { details }: SystemSurvey,
  earlier: Record<string, EntityDetails>,
  now: number,
): Record<string, EntityDetails> {
  const all: Record<string, EntityDetails> = {};
  for (const [id, one] of Object.entries(earlier)) {
    const changes = latestChanges(one.changes, now);
    if (changes.length) all[id] = { reads: [], assumed: [], moreAssumed: 0, changes };
  }
  for (const { entity, reads, assumed, changes } of details) {
    const id = entityIdOf(entity);
    // Dependencies that tie at the limit are all left out, because listing only some would suggest that they are
    // likelier.
    const listed = assumed.filter(({ strength }) => strength > (assumed[MAX_ASSUMED]?.strength ?? 0));
    all[id] = {
      reads,
      assumed: listed.map(({ to, origin }) => ({ toId: entityIdOf(to), origin })),
      moreAssumed: assumed.length - listed.length,
      changes: latestChanges([...changes, ...(all[id]?.changes ?? [])], now),
    };
  }
  return all;
}

export const blindSpotsOf = ({ blindSpots }: Pick<SystemSurvey, 'blindSpots'>): BlindSpot[] =>
  blindSpots.map(({ entity, ...spot }) => ({ ...spot, entityId: entity ? entityIdOf(entity) : null }));
