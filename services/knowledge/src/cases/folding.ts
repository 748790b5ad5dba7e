import { can, type Caller, type Input, type KnowledgeCase } from '@inquest/contracts';
import { iso, type Sql } from '@inquest/db';
import type { Profile } from './features';
import { COUNTS, REVIEWED } from './groups';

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
  /** How many of each case's diagnoses to name. */
  named?: number;
  /** Only cases whose latest diagnosis is older than this one. */
  before?: string;
  /** Leaves out the diagnoses of this outage. */
  outage?: Input<'findSimilarCases'>['outage'];
}

interface Row extends Omit<KnowledgeCase, 'state' | 'lastSeenAt' | 'disputed'>, Profile {
  confirmed: boolean;
  correctedCause: string | null;
  /** Whether a reviewer agreed with a vote against the case. It is null if there is no such vote. */
  voteUpheld: boolean | null;
  lastSeenAt: Date;
}

interface Superseded {
  /** After the correction, someone found the verdict right on another occurrence. */
  confirmedSince: boolean | null;
}

const latest = (column: string, time: string): string =>
  `(array_agg(c.${column} ORDER BY c.${time} DESC) FILTER (WHERE c.${time} IS NOT NULL))[1]`;

const OF_THIS_OUTAGE = `coalesce(noticed_at BETWEEN $8::timestamptz AND $9::timestamptz OR incident_id = $10::text, false)`;
/** The diagnoses of the present outage are among a case's latest, so only this many of the latest are checked. */
const LATEST_ASKED = 20;

// A job updates the groups, so they can be out of date. Each occurrence is therefore checked against its diagnosis, and
// disappears in the same commit that unshares or deletes that.
const OCCURRENCES = `cases c WHERE (c.workspace_id, c.signature, c.audience) = ($1, g.signature, g.audience)
  AND (${COUNTS} OR c.diagnostic_id = $4)
  AND (SELECT CASE g.audience WHEN '' THEN shared ELSE owner_id = g.audience END AND NOT ${OF_THIS_OUTAGE}
       FROM v_diagnostics WHERE id = c.diagnostic_id)`;

/**
 * Selects the current votes against a diagnosis's report. Votes against a reply are left out, because they say nothing
 * about the cause.
 */
export const disputesOf = (diagnosticId: string): string =>
  `v_disputes vote WHERE vote.diagnostic_id = ${diagnosticId}
     AND vote.message_id = (SELECT report_message_id FROM v_diagnostics WHERE id = ${diagnosticId})`;

const FOLD = `
  WITH chosen AS (
    (SELECT g.signature, g.audience, g.occurrences FROM case_groups g
     WHERE $4::text IS NULL AND g.workspace_id = $1 AND g.audience IN ('', $2) AND ($6::text IS NULL OR g.latest < $6)
       AND ($3::text[] IS NULL OR g.keys && $3) AND (SELECT true FROM ${OCCURRENCES} LIMIT 1)
     ORDER BY g.latest DESC LIMIT $7)
    UNION ALL
    SELECT signature, audience, coalesce(g.occurrences, 0) + (NOT ${COUNTS})::int
    FROM cases c LEFT JOIN case_groups g USING (workspace_id, signature, audience)
    WHERE workspace_id = $1 AND c.diagnostic_id = $4 AND audience IN ('', $2))
  SELECT (SELECT c.id FROM ${OCCURRENCES} ORDER BY c.diagnostic_id LIMIT 1), head.diagnostic_id AS "diagnosticId",
    recent.ids AS "diagnosticIds", greatest(1, g.occurrences - present.count) AS occurrences, head.seen_at AS "lastSeenAt", g.audience = '' AS shared, reviews.*,
    head.title, head.symptoms, head.findings, head.recovery, head.cause, head.features, head.terms
  FROM chosen g,
    LATERAL (SELECT ARRAY(SELECT c.diagnostic_id FROM ${OCCURRENCES} ORDER BY c.diagnostic_id DESC LIMIT $5) AS ids OFFSET 0) recent,
    LATERAL (SELECT count(*)::int FROM (
               SELECT c.diagnostic_id FROM cases c
               WHERE $8::timestamptz IS NOT NULL AND (c.workspace_id, c.signature, c.audience) = ($1, g.signature, g.audience) AND ${COUNTS}
               ORDER BY c.diagnostic_id DESC LIMIT ${LATEST_ASKED}) asked
             WHERE (SELECT ${OF_THIS_OUTAGE} FROM v_diagnostics WHERE id = asked.diagnostic_id)) present,
    LATERAL (SELECT * FROM cases WHERE diagnostic_id = recent.ids[1] LIMIT 1) head,
    LATERAL (SELECT count(c.confirmed_at) > 0 AS confirmed, ${latest('corrected_cause', 'corrected_at')} AS "correctedCause",
               ${latest('diagnostic_id', 'corrected_at')} AS "correctedOn",
               max(c.confirmed_at) FILTER (WHERE c.corrected_at IS NULL) > max(c.corrected_at) AS "confirmedSince",
               nullif(${latest('fix', 'fixed_at')}, '') AS fix,
               bool_or((SELECT bool_or(vote.upheld) FROM ${disputesOf('c.diagnostic_id')})) AS "voteUpheld"
             FROM ${OCCURRENCES} AND ${REVIEWED}) reviews
  ORDER BY head.diagnostic_id DESC`;

function stateOf({ correctedCause, cause, confirmed }: Row): KnowledgeCase['state'] {
  if (correctedCause) return 'corrected';
  if (!cause) return 'inconclusive';
  return confirmed ? 'confirmed' : 'unconfirmed';
}

/**
 * Anyone may vote, so a vote outweighs a confirmation only once a reviewer agrees. A corrected case is not also marked
 * as disputed.
 */
function isDisputed({ voteUpheld, confirmed, correctedCause }: Row): boolean {
  if (voteUpheld === null || correctedCause) return false;
  return voteUpheld || !confirmed;
}

/** The cases that a caller may see, the most recently seen first. */
export async function foldedCases(db: Sql, caller: Caller, filter: CaseFilter): Promise<FoldedCase[]> {
  if (!can(caller, 'diagnostics:read')) return [];
  const { limit, personal = true, like, of, named = 20, before, outage } = filter;
  const rows = await db.query<Row & Superseded>(FOLD, [
    caller.workspaceId,
    personal ? caller.userId : null,
    like && [...like.features, ...like.terms],
    of,
    named,
    before,
    limit,
    outage?.from,
    outage?.to,
    outage?.incidentId,
  ]);
  return rows.map(({ confirmedSince, ...stored }) => {
    const row = confirmedSince ? { ...stored, correctedCause: null, correctedOn: null } : stored;
    const { features, terms, confirmed: _confirmed, voteUpheld: _upheld, correctedCause, ...shown } = row;
    return {
      features,
      terms,
      case: {
        ...shown,
        state: stateOf(row),
        disputed: isDisputed(row),
        cause: correctedCause ?? row.cause,
        recovery: correctedCause ? null : row.recovery,
        lastSeenAt: iso(row.lastSeenAt),
      },
    };
  });
}
