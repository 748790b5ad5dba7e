import type { Finding, Phrase, Recovery, Suspect } from '@inquest/contracts';
import type { Fact } from '../causes/fact';
import { investigate, type Investigation } from '../investigate';
import { Findings } from '../report/findings';
import type { AnyInput } from '../telemetry';
import { iso, sentences } from '../wording';
import { amount, moment, textOf, type Worded } from '../words/phrase';
import { remedyOf } from './remedy';
import { type CauseSignal, type Trend, trendOf } from './signal';
import { say } from './words';

export interface RecoveryQuestion {
  suspect: Suspect;
  /** The signals that were read again, each with the position of its result in the telemetry, or -1 if it had none. */
  signals: (CauseSignal & { source: number })[];
  /** When the first alert began, and when the last ended. */
  firedAt: number;
  endedAt: number;
  now: number;
}

export interface RecoveryCheck extends Pick<Recovery, 'state' | 'text' | 'recoveredAt' | 'suggestedFix'> {
  findings: Finding[];
}

/** What one source says of the cause now. */
interface Status {
  /** Null if it is too soon to tell. */
  isOver: boolean | null;
  since: number | null;
  fact: Fact;
}

const isPhrase = (value: unknown): value is Phrase => typeof value === 'object' && value !== null && 'code' in value;

function nameOfSignal({ entity, unit, params = {} }: Finding, { cause }: Suspect): Phrase {
  const named = [params.what, params.measure].find(isPhrase);
  if (named) return named;
  if (cause?.startsWith('traffic.')) return say('recovery.rate');
  return say(entity.kind === 'volume' && unit === 'bytes' ? 'recovery.free_space' : 'recovery.signal');
}

function sentenceOf({ finding, usual, bad }: CauseSignal, { state, now }: Trend, suspect: Suspect): Worded {
  const { entity, unit = 'none' } = finding;
  const { name } = entity;
  const isAvailability = suspect.fault === 'down' && usual === 1 && bad === 0;
  const isBack = state === 'recovered' || state === 'just_back';
  if (isAvailability) return say(isBack ? 'recovery.answers' : 'recovery.silent', { name });
  const unwell = state === 'lasts' || state === 'worse' ? state : 'eased';
  return say(isBack ? 'recovery.back' : `recovery.${unwell}`, {
    name,
    what: nameOfSignal(finding, suspect),
    usual: amount(usual, unit),
    bad: amount(bad, unit),
    now: amount(now, unit),
  });
}

/** What the first of the signals that is still reported shows. */
function signalStatus({ suspect, signals, now }: RecoveryQuestion, { telemetry }: AnyInput): Status | undefined {
  for (const { source, ...signal } of signals) {
    const trend = trendOf(signal, telemetry[source]?.metrics ?? [], now);
    if (!trend) continue;
    const since = trend.state === 'recovered' ? trend.since : null;
    const { entity, unit } = signal.finding;
    const levels = { unit, normal: signal.usual, now: trend.now };
    const fact = { text: sentenceOf(signal, trend, suspect), points: trend.points, entity, source, since, ...levels };
    const isTooSoon = trend.state === 'just_back' || trend.state === 'easing';
    return { isOver: isTooSoon ? null : trend.state === 'recovered', since, fact };
  }
  return undefined;
}

/** An object is judged by its present state, so the same check is made again. */
function objectStatus({ suspect }: RecoveryQuestion, input: AnyInput, { causes }: Investigation): Status | undefined {
  const source = input.telemetry.findIndex(({ cluster }) => cluster);
  if (source < 0 || !suspect.cause?.startsWith('kubernetes.')) return undefined;
  const isBroken = causes.some(
    ({ ofObject, weak, entity, code }) => ofObject && entity.name === suspect.name && (!weak || code === suspect.cause),
  );
  const text = say(isBroken ? 'recovery.object_broken' : 'recovery.object_mended', { name: suspect.name });
  return { isOver: !isBroken, since: null, fact: { text, source } };
}

/** Whether the cause that a diagnosis named is over, from what was read after its alerts ended. */
export function checkRecovery(question: RecoveryQuestion, input: AnyInput): RecoveryCheck {
  const { suspect, firedAt, endedAt } = question;
  const investigation = investigate(input);
  const status = objectStatus(question, input, investigation) ?? signalStatus(question, input);
  const findings = new Findings();
  if (status) findings.ofFact(status.fact, { kind: suspect.kind, name: suspect.name, labels: suspect.labels });
  if (status?.isOver === null) {
    const text = sentences(status.fact.text, say('recovery.too_soon'));
    return { state: 'unconfirmed', text, recoveredAt: null, suggestedFix: null, findings: findings.all };
  }
  if (status && !status.isOver) {
    const text = sentences(say('recovery.not_over'), status.fact.text);
    return { state: 'not_recovered', text, recoveredAt: null, suggestedFix: null, findings: findings.all };
  }
  const time = status?.since ?? endedAt;
  const remedy = remedyOf(suspect, investigation, { from: firedAt, to: time }, findings);
  const params = {
    name: suspect.name,
    time: moment(time),
    after: remedy ? say('recovery.after', { change: remedy.mention }) : '',
  };
  if (!status) {
    const text = textOf(say('recovery.unconfirmed', params));
    return { state: 'unconfirmed', text, recoveredAt: null, suggestedFix: null, findings: findings.all };
  }
  return {
    state: 'recovered',
    text: sentences(say(status.since === null ? 'recovery.by' : 'recovery.at', params), status.fact.text),
    recoveredAt: iso(time),
    suggestedFix: remedy ? textOf(remedy.fix) : null,
    findings: findings.all,
  };
}
