/** An event as it goes on the wire. It is written once and shared by every viewer. */
export interface Frame {
  /** It is null for a delta, which is a piece of text that is not stored. */
  sequence: number | null;
  text: string;
  endsRun: boolean;
}

export interface Counter {
  lastSequence: number;
  settled: boolean;
}

/**
 * Tracks one viewer's position in a diagnosis. Frames may arrive late, twice or never, but each is sent once and in
 * order.
 */
export class Ordering {
  /** The highest sequence known to be committed. */
  private known: number;
  private settledAt: number | null = null;
  private betweenRuns = false;

  constructor(public sent: number) {
    this.known = sent;
  }

  /** Says whether to send this frame now. A frame that arrives early is dropped, since it can be read from Postgres. */
  offer({ sequence, endsRun }: Frame): boolean {
    // A delta that arrives after its run has ended would start a reply that never finishes.
    if (sequence === null) return !this.isBehind && !this.betweenRuns;
    this.noteCommitted(sequence);
    if (sequence !== this.sent + 1) return false;
    this.sent = sequence;
    this.betweenRuns = endsRun;
    return true;
  }

  noteCommitted(sequence: number): void {
    this.known = Math.max(this.known, sequence);
  }

  compare({ lastSequence, settled }: Counter): void {
    this.noteCommitted(lastSequence);
    this.settledAt = settled ? lastSequence : null;
  }

  get isBehind(): boolean {
    return this.sent < this.known;
  }

  /** A counter that was read before a later run began does not end the stream. */
  get isDone(): boolean {
    return this.settledAt === this.sent && !this.isBehind;
  }
}
