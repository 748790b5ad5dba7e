import { can, type Caller, type KnowledgeCase } from '@inquest/contracts';
import { iso, type Sql } from '@inquest/db';
import type { Profile } from './features';

export interface FoldedCase extends Profile {
  case: KnowledgeCase;
}

export interface CaseFilter {
  limit: number;
  /** False leaves out the caller's private diagnoses. */
  personal?: boolean;
  /** Only cases that share a feature or a term with this. */
  like?: Profile;
  /** Only the case of this diagnosis, which counts even while it awaits confirmation. */
  of?: string;
  /** Leaves this diagnosis out. */
  except?: string;
  /** Only cases whose latest diagnosis is older than this one. */
  before?: string;
}

type Row = Omit<KnowledgeCase, 'state' | 'lastSeenAt'> &
  Profile & { confirmed: boolean; correctedCause: string | null; lastSeenAt: Date };

const latest = (column: string, time: string): string =>
  `(array_agg(c.${column} ORDER BY c.${time} DESC) FILTER (WHERE c.${time} IS NOT NULL))[1]`;

// Visibility is joined from the diagnoses at every read, so unsharing or deleting one withdraws it in that same commit.
// Occurrences fold if they have one signature and one audience: the workspace, or else the caller alone.
const FOLD = `
  WITH folded AS (
    SELECT min(c.id) AS id, max(c.diagnostic_id) AS latest, (array_agg(c.diagnostic_id ORDER BY c.diagnostic_id DESC))[1:20] AS "diagnosticIds",
      count(*)::int AS occurrences, max(c.seen_at) AS "lastSeenAt", d.shared, bool_or(c.confirmed_at IS NOT NULL) AS confirmed,
      ${latest('corrected_cause', 'corrected_at')} AS "correctedCause", ${latest('fix', 'fixed_at')} AS fix,
      coalesce(max(c.disputed_at) > coalesce(max(c.corrected_at), '-infinity'), false) AS disputed
    FROM cases c JOIN v_diagnostics d ON d.id = c.diagnostic_id AND d.workspace_id = c.workspace_id
    WHERE c.workspace_id = $1 AND (d.shared OR d.owner_id = $2) AND c.diagnostic_id IS DISTINCT FROM $6
      AND (NOT c.partial OR c.confirmed_at IS NOT NULL OR c.corrected_at IS NOT NULL OR c.diagnostic_id = $5)
      AND ($3::text[] IS NULL OR c.signature IN (SELECT signature FROM cases WHERE workspace_id = $1 AND (features && $3 OR terms && $4::text[])))
      AND ($5::text IS NULL OR c.signature = (SELECT signature FROM cases WHERE diagnostic_id = $5))
    GROUP BY c.signature, d.shared
    HAVING ($5::text IS NULL OR bool_or(c.diagnostic_id = $5)) AND ($7::text IS NULL OR max(c.diagnostic_id) < $7)
    ORDER BY latest DESC LIMIT $8)
  SELECT f.id, f.latest AS "diagnosticId", f."diagnosticIds", f.occurrences, f."lastSeenAt", f.shared, f.confirmed, f."correctedCause",
    nullif(f.fix, '') AS fix, f.disputed, c.title, c.symptoms, c.findings, c.cause, c.features, c.terms
  FROM folded f JOIN cases c ON c.diagnostic_id = f.latest ORDER BY f.latest DESC`;

function stateOf({ correctedCause, cause, confirmed }: Row): KnowledgeCase['state'] {
  if (correctedCause) return 'corrected';
  if (!cause) return 'inconclusive';
  return confirmed ? 'confirmed' : 'unconfirmed';
}

/** The cases that a caller may see, the most recently seen first. */
export async function foldedCases(db: Sql, caller: Caller, filter: CaseFilter): Promise<FoldedCase[]> {
  if (!can(caller, 'diagnostics:read')) return [];
  const { limit, personal = true, like, of, except, before } = filter;
  const rows = await db.query<Row>(FOLD, [
    caller.workspaceId,
    personal ? caller.userId : null,
    like?.features,
    like?.terms,
    of,
    except,
    before,
    limit,
  ]);
  return rows.map((row) => {
    const { features, terms, confirmed: _confirmed, correctedCause, ...shown } = row;
    return {
      features,
      terms,
      case: { ...shown, state: stateOf(row), cause: correctedCause ?? row.cause, lastSeenAt: iso(row.lastSeenAt) },
    };
  });
}
