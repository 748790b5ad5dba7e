/** An event as it goes on the wire. It is written once and shared by every viewer. */
export interface Frame {
  /** Null for a delta. */
  sequence: number | null;
  text: string;
  endsRun: boolean;
}

export interface Counter {
  lastSequence: number;
  settled: boolean;
}

/** One viewer's place in a diagnosis. Frames may be offered late, twice or never, and still pass once and in order. */
export class Ordering {
  /** The highest sequence known to be committed. */
  private known: number;
  private settledAt: number | null = null;
  private betweenRuns = false;

  constructor(public sent: number) {
    this.known = sent;
  }

  /** Whether to send this frame now. One that comes early is not kept, since Postgres has it. */
  offer({ sequence, endsRun }: Frame): boolean {
    // A delta that was slower than its run's end would start a reply that nothing finishes.
    if (sequence === null) return !this.isBehind && !this.betweenRuns;
    this.hearOf(sequence);
    if (sequence !== this.sent + 1) return false;
    this.sent = sequence;
    this.betweenRuns = endsRun;
    return true;
  }

  hearOf(sequence: number): void {
    this.known = Math.max(this.known, sequence);
  }

  compare({ lastSequence, settled }: Counter): void {
    this.hearOf(lastSequence);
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
