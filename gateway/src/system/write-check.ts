import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, writeFaultIn } from '@inquest/db';

const FRESH_MS = 5000;
const WAIT_FOR_PROBE_MS = 1000;

/** The probe writes a new table of 256 KB, because a small write can fit in an existing page even on a full disk. */
const PROBE = `CREATE TEMPORARY TABLE write_check ON COMMIT DROP AS SELECT repeat('x', 1000) FROM generate_series(1, 256)`;

/** Finds out whether Postgres can store anything. With its disk full it still answers reads. */
@Injectable()
export class WriteCheck {
  private known: string | null = null;
  private probing: Promise<unknown> = Promise.resolve();
  private dueAt = 0;

  constructor(private readonly db: Database) {}

  /** Says why Postgres cannot write, or null if it can. If the probe is slow, the previous answer is returned. */
  async fault(): Promise<string | null> {
    if (Date.now() >= this.dueAt) this.probing = this.probe();
    await Promise.race([this.probing, sleep(WAIT_FOR_PROBE_MS, null, { ref: false })]);
    return this.known;
  }

  private async probe(): Promise<void> {
    this.dueAt = Infinity;
    this.known = await this.db.query(PROBE).then(() => null, writeFaultIn);
    this.dueAt = Date.now() + FRESH_MS;
  }
}
