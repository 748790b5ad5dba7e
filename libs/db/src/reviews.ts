import { can, type Caller, type Entity, type Review } from '@inquest/contracts';
import type { Sql } from './database';
import { iso } from './rows';

interface Row {
  id: string;
  cause: string | null;
  entity: Entity | null;
  correctedAt: Date | null;
  fix: string | null;
}

const REVIEWS = `SELECT diagnostic_id AS id, cause, entity, corrected_at AS "correctedAt", fix
  FROM v_corrections WHERE workspace_id = $1 AND diagnostic_id = ANY ($2)`;

/**
 * Reads people's reviews of these diagnoses, and returns a lookup by id. The caller must check that the reader may see
 * them.
 */
export async function reviewsOf(db: Sql, reader: Caller, diagnosticIds: string[]): Promise<(id: string) => Review> {
  const rows = can(reader, 'knowledge:read') ? await db.query<Row>(REVIEWS, [reader.workspaceId, diagnosticIds]) : [];
  return (diagnosticId) => {
    const { cause, entity = null, correctedAt, fix = null } = rows.find(({ id }) => id === diagnosticId) ?? {};
    return { correction: cause && correctedAt ? { cause, entity, correctedAt: iso(correctedAt) } : null, fix };
  };
}
