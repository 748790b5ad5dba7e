import { newId } from '@inquest/db';

/** Sorts before every id that was made at this time or later. */
export function idAt(time: number): string {
  return newId({ msecs: time }).slice(0, 13);
}

/** The first 48 bits of an id are the time at which it was made. */
export function timeOfId(id: string): Date {
  return new Date(parseInt(id.slice(0, 13).replace('-', ''), 16));
}

/**
 * Makes ordered ids for one transaction's rows. Drawing random bits for each id would take 10% of the time spent on an
 * alert storm.
 */
export function idSequence(): () => string {
  const prefix = newId().slice(0, -5);
  let count = 0;
  return () => prefix + (count++).toString(16).padStart(5, '0');
}
