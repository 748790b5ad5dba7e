import type { BlindSpot, Entity } from '@inquest/contracts';
import { groupBy } from '../collections';
import { type Params, textOf } from '../words/phrase';
import { say } from './words';

type Code = BlindSpot['code'];

/**
 * In order of harm. A high one hides causes outright, a medium one makes a verdict a guess or a lead, and a low one
 * costs detail.
 */
const HARMS: Record<Code, BlindSpot['harm']> = {
  no_source: 'high',
  source_failed: 'high',
  source_empty: 'high',
  unmonitored_store: 'high',
  unscraped: 'high',
  unread: 'medium',
  unplaced_alerts: 'medium',
  not_understood: 'medium',
  idle_check: 'medium',
  unmonitored_service: 'medium',
  which_store: 'medium',
  no_calls: 'medium',
  unmatched_declaration: 'low',
  no_requests: 'low',
};
const ORDER = Object.keys(HARMS);
/** A large system has hundreds of one kind, which must not bury the next kind. */
const LISTED_OF_A_KIND = 5;

export type FoundBlindSpot = Omit<BlindSpot, 'entityId'> & { entity?: Entity };

export function blindSpot(code: Code, about: string | Entity, params: Params = {}): FoundBlindSpot {
  const name = typeof about === 'string' ? about : about.name;
  return {
    code,
    harm: HARMS[code],
    about: [name],
    text: textOf(say(`blind.${code}`, { name, ...params })),
    fix: textOf(say(`blind.${code}.fix`)),
    ...(typeof about !== 'string' && { entity: about }),
  };
}

export const byHarm = (a: FoundBlindSpot, b: FoundBlindSpot): number => ORDER.indexOf(a.code) - ORDER.indexOf(b.code);

/** The most harmful first. After the first few of a kind, one item stands for the rest. */
export function inOrderOfHarm(all: BlindSpot[]): BlindSpot[] {
  const sorted = all.toSorted(byHarm);
  return [...groupBy(sorted, ({ code }) => code).values()].flatMap((ofKind) => {
    const rest = ofKind.slice(LISTED_OF_A_KIND);
    const [first, second] = rest;
    if (!first || !second) return ofKind;
    const about = rest.flatMap((one) => one.about);
    const text = textOf(say('blind.more', { count: rest.length, names: about }));
    return [...ofKind.slice(0, LISTED_OF_A_KIND), { ...first, about, text, entityId: null }];
  });
}
