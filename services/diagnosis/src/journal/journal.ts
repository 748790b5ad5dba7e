import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Checkpoint, Evidence, Phase } from '@inquest/contracts';
import { newId } from '@inquest/db';
import type { Hold } from './append';
import type { Entry, StoredStep } from './entry';

export interface Past {
  steps: StoredStep[];
  evidence: Evidence[];
  checkpoints: Checkpoint[];
}

export type EvidenceDraft = Pick<Evidence, 'kind' | 'status' | 'title' | 'excerpt'> &
  Partial<Omit<Evidence, 'runId' | 'createdAt'>>;

/**
 * Holds what a diagnostic has done so far, and is the only way for its run to add to that. A resumed run starts from
 * the top, and skips whatever it finds here.
 */
export class Journal {
  readonly evidence: Evidence[];
  private readonly stepsById: Map<string, StoredStep>;
  private readonly checkpoints: Checkpoint[];
  private lastStep: number;
  private lastEvidence: number;
  private waiting: Entry[] = [];
  private written: Promise<void> = Promise.resolve();

  constructor(
    readonly hold: Hold,
    past: Past,
    private readonly store: (entries: Entry[]) => Promise<void>,
  ) {
    this.stepsById = new Map(past.steps.map((step) => [step.id, step]));
    this.evidence = past.evidence;
    this.checkpoints = past.checkpoints;
    this.lastStep = Math.max(0, ...past.steps.map((step) => step.number));
    this.lastEvidence = Math.max(
      0,
      ...past.steps.map((step) => step.evidenceNumber),
      ...past.evidence.map((item) => item.number),
    );
  }

  /** Includes the steps of earlier runs, in the order in which they started. */
  get allSteps(): StoredStep[] {
    return [...this.stepsById.values()];
  }

  get steps(): StoredStep[] {
    return this.allSteps.filter((step) => step.runId === this.hold.runId);
  }

  /** The evidence as reporting needs it, without the charts. */
  get citable(): Omit<Evidence, 'finding'>[] {
    return this.evidence.map(({ finding: _finding, ...item }) => item);
  }

  /**
   * Entries that arrive in one turn of the event loop, or during a write, are written together. Once a write has
   * failed, all later ones fail too.
   */
  commit(entry: Entry): Promise<void> {
    for (const step of entry.steps ?? []) this.stepsById.set(step.id, step);
    this.evidence.push(...(entry.evidence ?? []));
    this.checkpoints.push(...(entry.checkpoints ?? []));
    if (this.waiting.push(entry) === 1)
      this.written = this.written.then(() => nextTurn()).then(() => this.store(this.waiting.splice(0)));
    return this.written;
  }

  /** Commits an entry with whatever follows it, without waiting. A failure shows in the next `commit`. */
  commitSoon(entry: Entry): void {
    this.commit(entry).catch(() => undefined);
  }

  flushed(): Promise<void> {
    return this.written;
  }

  /** Whether the run has got this far, not counting the checkpoints of single steps. */
  reached(phase: Phase, round: number): boolean {
    return this.checkpoints.some(
      (point) => point.runId === this.hold.runId && !point.stepId && point.phase === phase && point.round === round,
    );
  }

  checkpoint(phase: Phase, round: number, stepId: string | null = null): Checkpoint {
    return { id: newId(), runId: this.hold.runId, stepId, phase, round, createdAt: new Date().toISOString() };
  }

  nextStepNumbers(leavesEvidence: boolean): Pick<StoredStep, 'number' | 'evidenceNumber'> {
    return { number: ++this.lastStep, evidenceNumber: leavesEvidence ? ++this.lastEvidence : 0 };
  }

  draft(fields: EvidenceDraft): Evidence {
    const blank = { stepId: null, source: null, query: null, from: null, to: null, link: null, finding: null };
    return {
      id: newId(),
      number: fields.number ?? ++this.lastEvidence,
      runId: this.hold.runId,
      createdAt: new Date().toISOString(),
      ...blank,
      ...fields,
    };
  }
}
