import { groupBy } from '@inquest/analysis';
import type { Move, RunRecord, StoredDiagnosis } from './record';

export const RESUME_MS = 15_000;
/** Inquest waits at least this long before it diagnoses an incident again after an inconclusive verdict. */
const SECOND_LOOK_MS = 60_000;

const isPoison = ({ token }: { token: string }): boolean => token.endsWith('poison');
const isFinal = ({ status }: StoredDiagnosis): boolean => status === 'succeeded' || status === 'failed';
const count = (items: string[], item: string): number => items.filter((each) => each === item).length;
const found = (...faults: (string | false | undefined)[]): string[] => faults.filter(Boolean) as string[];

/** Whether it rightly follows an earlier diagnosis of a pushed alert: that one failed, or ended long enough ago. */
function isSecondLook(diagnosis: StoredDiagnosis, { cases, diagnoses }: RunRecord): boolean {
  const ofItsAlert = diagnoses.filter(({ token }) => token === diagnosis.token);
  const previous = ofItsAlert[ofItsAlert.indexOf(diagnosis) - 1];
  if (!previous?.endedAt || !cases.some(({ token, pushed }) => pushed && token === diagnosis.token)) return false;
  return diagnosis.createdAt >= previous.endedAt + (previous.status === 'failed' ? 0 : SECOND_LOOK_MS);
}

function nothingLost(record: RunRecord): string[] {
  const { cases, alerts, votes } = record;
  const diagnoses = record.diagnoses.filter((diagnosis) => !isSecondLook(diagnosis, record));
  return cases.flatMap(({ token, pushed, acknowledged, votedOn, refusal }) => {
    const started = diagnoses.filter((diagnosis) => diagnosis.token === token).length;
    return found(
      refusal && `${token} was refused: ${refusal}`,
      !acknowledged && `${token} was never acknowledged`,
      acknowledged && pushed && count(alerts, token) !== 1 && `${token} has ${count(alerts, token)} alerts`,
      acknowledged && started !== 1 && `${token} has ${started} diagnoses`,
      votedOn && count(votes, votedOn) !== 1 && `${token} has ${count(votes, votedOn)} votes`,
    );
  });
}

function oneEnding(record: RunRecord): string[] {
  return record.diagnoses.flatMap((diagnosis) => {
    const { token, status, reports, events } = diagnosis;
    if (!isFinal(diagnosis)) {
      // No visitor approves the write of a second look, or waits for one that begins as the run ends.
      const mayBeOpen = status === 'awaiting_approval' || diagnosis.createdAt > record.endedAt - RESUME_MS;
      return mayBeOpen && isSecondLook(diagnosis, record) ? [] : [`${token} is still ${status}`];
    }
    const endings = events.filter((event) => event.includes(' complete ')).length;
    return found(
      reports !== 1 && `${token} has ${reports} reports`,
      endings !== 1 && `${token} ended ${endings} times`,
    );
  });
}

function takenBeforeItFinished(history: Move[]): number {
  const end = history.findIndex(({ finished }) => finished);
  return history.slice(0, end < 0 ? undefined : end).filter(({ taken }) => taken).length;
}

/** In each diagnosis, a read may be sent once by each process that picked it up before any of them had finished it. */
function noCallRepeated({ arrivals, moves }: RunRecord): string[] {
  return [...new Set(arrivals)].flatMap((call) => {
    const history = moves.filter(({ token }) => token === call);
    let allowed = 0;
    for (const ofDiagnosis of groupBy(history, ({ diagnosticId }) => diagnosticId).values())
      allowed += takenBeforeItFinished(ofDiagnosis);
    const made = count(arrivals, call);
    return found(made > allowed && `${call} was called ${made} times, and taken ${allowed} before it finished`);
  });
}

function writesOnce({ cases, arrivals }: RunRecord): string[] {
  return cases.flatMap(({ token, approved }) => {
    const writes = count(arrivals, `restart ${token}`);
    return found(
      writes > (approved ? 1 : 0) && `${token} wrote ${writes} times, ${approved ? 'with one' : 'with no'} approval`,
    );
  });
}

function streamsExact({ cases, diagnoses }: RunRecord): string[] {
  return diagnoses.filter(isFinal).flatMap(({ id, token, events }) => {
    const { diagnosticId: followed = id, heard = [] } = cases.find((each) => each.token === token) ?? {};
    return found(
      events.some((event, index) => parseInt(event, 10) !== index + 1) && `${token} has a gap in its stored events`,
      followed === id &&
        heard.join() !== events.join() &&
        `${token} streamed ${heard.length} events that differ from its ${events.length}`,
    );
  });
}

/**
 * Measures how long each job or call of a dead process waited for another process. Time while Postgres was down is left
 * out.
 */
export function resumptions({ deaths, outages, moves, endedAt }: RunRecord): { work: string; ms: number }[] {
  const next = new Map<string, Move>();
  const waits = [];
  for (const move of moves.toReversed()) {
    const until = next.get(move.work)?.at ?? endedAt;
    const death = move.taken && deaths.find(({ holder, at }) => holder === move.holder && move.at <= at && at < until);
    // What a process had sent just before it died may still commit.
    if (death && next.get(move.work)?.holder !== move.holder) {
      const excused = outages.map(({ from, to }) => Math.max(0, Math.min(to, until) - Math.max(from, death.at)));
      waits.push({ work: move.work, ms: excused.reduce((left, ms) => left - ms, until - death.at) });
    }
    next.set(move.work, move);
  }
  return waits;
}

function resumesInTime(record: RunRecord): string[] {
  return resumptions(record).flatMap(({ work, ms }) => found(ms > RESUME_MS && `${work} waited ${Math.round(ms)} ms`));
}

function poisonContained({ diagnoses, crashes }: RunRecord): string[] {
  const faults = diagnoses.flatMap((diagnosis) => {
    const { token, status, error } = diagnosis;
    if (isPoison(diagnosis)) return found(!/worker died/.test(error ?? '') && `${token} is ${status}: ${error}`);
    // A source or a model that hangs or fails may rightly leave a diagnosis with nothing to go on.
    return found(status === 'failed' && !error?.startsWith('No data source') && `${token} failed: ${error}`);
  });
  return [...faults, ...crashes.map((name) => `${name} ended by itself`)];
}

export const GUARANTEES = {
  'nothing acknowledged is lost': nothingLost,
  'each diagnosis ends once, with one report': oneEnding,
  'no finished tool call is repeated': noCallRepeated,
  'no approved write runs twice': writesOnce,
  'each stream has each event once, in order': streamsExact,
  'work resumes within 15 s': resumesInTime,
  'a job that kills its worker fails, and nothing else does': poisonContained,
};

export type Guarantee = keyof typeof GUARANTEES;

/** Lists the violations of each guarantee. */
export function check(record: RunRecord): [Guarantee, string[]][] {
  return Object.entries(GUARANTEES).map(([name, faultsIn]) => [name as Guarantee, faultsIn(record)]);
}
