import type { Finding, Suspect } from '@inquest/contracts';
import { asChange } from '../changes/observed';
import type { Investigation } from '../investigate';
import type { Findings } from '../report/findings';
import { MINUTE } from '../window';
import { moment, type Worded } from '../words/phrase';
import { say } from './words';

/** A change that came just before a recovery. */
export interface Remedy {
  /** A phrase that follows the word "after". */
  mention: Worded;
  /** A sentence that says what fixed it. */
  fix: Worded;
}

/** A rollout takes its time to help, and a pipeline may record it only when it has finished. */
const TO_TAKE_EFFECT = 15 * MINUTE;
const RECORDING_DELAY = MINUTE / 2;

const ROLLBACK = /roll(ed)?\W?back|revert|回滚/i;
const KINDS = [
  ['rollback', ROLLBACK],
  ['restart', /restart|重启/i],
  ['scaling', /scal(e|ing)|扩容/i],
  ['release', /deploy|release|rollout|version|upgrade|发布/i],
] as const;

/**
 * The last change to the suspect, or else to what it broke, between the alert and the recovery. It is added to
 * `findings`.
 */
export function remedyOf(
  suspect: Suspect,
  { observations, observed }: Investigation,
  { from, to }: { from: number; to: number },
  findings: Findings,
): Remedy | undefined {
  const timely = [
    ...observations.releases.map((one) => ({ ...one, cite: (): Finding => findings.ofRelease(one) })),
    ...observed.map((one) => ({
      ...one,
      change: asChange(one),
      cite: (): Finding => findings.ofFact(one.fact, one.entity),
    })),
  ]
    .filter(({ time }) => time > Math.max(from, to - TO_TAKE_EFFECT) && time <= to + RECORDING_DELAY)
    .sort((a, b) => a.time - b.time);
  const last =
    timely.findLast(({ entity }) => entity.name === suspect.name) ??
    timely.findLast(({ entity }) => suspect.path.includes(entity.name));
  if (!last) return undefined;
  last.cite();
  const { service: name, description } = last.change;
  const label = ROLLBACK.test(description) ? 'rollback' : last.change.kind;
  const [code = 'other'] = KINDS.find(([, words]) => words.test(label)) ?? [];
  const kind = say(`recovery.kind.${code}`);
  return {
    mention: say('recovery.change', { kind, name, time: moment(last.time) }),
    fix: say(description ? 'recovery.fix' : 'recovery.bare_fix', { kind, name, description }),
  };
}
