import type { AlertInput, Analysis, Caller, DiagnosticStatus, Language, Phase, Subject } from '@inquest/contracts';
import type { Agent, Diagnostic, Run, SqlTransaction } from '@inquest/db';
import type { Entry } from '../journal/entry';
import type { Journal } from '../journal/journal';

/** A run that a worker is executing. */
export interface ActiveRun {
  run: Run;
  /** When its first attempt began. */
  startedAt: Date;
  diagnostic: Diagnostic;
  agent: Agent;
  caller: Caller;
  language: Language;
  journal: Journal;
  /** Its onset and suspects follow the latest analysis. */
  subject: Subject;
  relatedAlerts: AlertInput[];
  analysis: Analysis | null;
  /** Aborts when the run is cancelled or taken over, or the process stops. */
  signal: AbortSignal;
}

export interface Ending {
  status: Extract<DiagnosticStatus, 'succeeded' | 'failed' | 'cancelled'>;
  partial?: boolean;
  error?: string;
  /** The last message, and whatever else must commit with the final status. */
  entry?: Entry;
  /** Adds the jobs that follow from it, in the same transaction. */
  addJobs?: (tx: SqlTransaction) => Promise<void>;
}

/** A reply's progress changes only its own run. The diagnostic keeps the status that its diagnosis ended with. */
export function statusEntry(run: Pick<Run, 'kind'>, status: DiagnosticStatus, phase: Phase | null = null): Entry {
  return {
    run: { status },
    diagnostic: run.kind === 'diagnosis' ? { status } : {},
    events: [{ type: 'task.status', channel: 'task', status, phase }],
  };
}

/** Announces a phase, unless an earlier attempt at the run already has. */
export function enter({ journal, run }: ActiveRun, phase: Phase, round: number): void {
  if (!journal.reached(phase, round))
    journal.commitSoon({ ...statusEntry(run, 'running', phase), checkpoints: [journal.checkpoint(phase, round)] });
}
