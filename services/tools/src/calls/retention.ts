import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { deleteExpired, Every, RETENTION_PAUSE_MS, type Expiry } from '@inquest/jobs';

/** A run that is under way may still read its results. Evidence holds its own excerpts, so no report needs them. */
const SETTLED = 'NOT EXISTS (SELECT FROM v_diagnostics WHERE id = old.diagnostic_id AND NOT settled)';
const REVIEWED = 'EXISTS (SELECT FROM v_case_reviews WHERE diagnostic_id = old.diagnostic_id)';
const RESULTS: Expiry = { table: 'tool_results', where: `${SETTLED} AND NOT ${REVIEWED}`, batch: 200 };
const REVIEWED_RESULTS: Expiry = { ...RESULTS, where: `${SETTLED} AND ${REVIEWED}` };

/** The record of a call is part of the evidence, for as long as its diagnosis is kept. */
const AUDITS: Expiry = {
  table: 'tool_audits',
  where: 'NOT EXISTS (SELECT FROM v_diagnostics WHERE id = old.diagnostic_id)',
};

@Injectable()
export class Retention {
  constructor(private readonly db: Database) {}

  @Every(RETENTION_PAUSE_MS)
  async expire(signal: AbortSignal): Promise<void> {
    await deleteExpired(this.db, 'rawData', RESULTS, signal);
    await deleteExpired(this.db, 'referenceData', REVIEWED_RESULTS, signal);
    await deleteExpired(this.db, 'auditLog', AUDITS, signal);
  }
}
