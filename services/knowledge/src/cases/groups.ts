import { takeTurn, type Case, type DiagnosticView, type Sql } from '@inquest/db';

/**
 * Occurrences form one case if they have the same signature and audience. The audience is the workspace, or else their
 * owner.
 */
export type GroupKey = Pick<Case, 'workspaceId' | 'signature' | 'audience'>;

export function audienceOf({ shared, ownerId }: Pick<DiagnosticView, 'shared' | 'ownerId'>): string {
  if (shared) return '';
  if (!ownerId) throw new Error('A diagnostic that is not shared has no owner.');
  return ownerId;
}

/** Whether the occurrence `c` counts as a case. A partial one counts only once a person has reviewed it. */
export const COUNTS = '(NOT c.partial OR c.confirmed_at IS NOT NULL OR c.corrected_at IS NOT NULL)';

export const REVIEWED = 'coalesce(c.confirmed_at, c.corrected_at, c.fixed_at, c.disputed_at) IS NOT NULL';

type Member = GroupKey & Pick<Case, 'partial' | 'confirmedAt' | 'correctedAt'>;

const keyOf = ({ workspaceId, signature, audience }: GroupKey): string => [workspaceId, signature, audience].join(' ');

/** The same test as `COUNTS`. */
const countsIn = (key: string, member: Member | null): number =>
  Number(
    member !== null && keyOf(member) === key && (!member.partial || Boolean(member.confirmedAt ?? member.correctedAt)),
  );

const IN_GROUP = 'workspace_id = $1 AND signature = $2 AND audience = $3';

/** Only a group that has no row yet is counted, since a case may have many thousands of occurrences. */
const REGROUP = `
  WITH head AS (SELECT diagnostic_id, features || terms AS keys FROM cases c WHERE ${IN_GROUP} AND ${COUNTS}
                ORDER BY diagnostic_id DESC LIMIT 1),
       emptied AS (DELETE FROM case_groups WHERE ${IN_GROUP} AND NOT EXISTS (SELECT FROM head))
  INSERT INTO case_groups
  SELECT $1, $2, $3, diagnostic_id,
    coalesce((SELECT occurrences + $4 FROM case_groups WHERE ${IN_GROUP}), (SELECT count(*) FROM cases c WHERE ${IN_GROUP} AND ${COUNTS})),
    keys || ARRAY(SELECT DISTINCT unnest(terms) FROM cases c WHERE ${IN_GROUP} AND ${REVIEWED})
  FROM head
  ON CONFLICT (workspace_id, signature, audience)
  DO UPDATE SET latest = excluded.latest, occurrences = excluded.occurrences, keys = excluded.keys`;

/** Brings up to date the groups that an occurrence has left and joined. */
export async function regroup(tx: Sql, before: Member | null, after: Member | null): Promise<void> {
  const keys = [before, after].flatMap((member) => (member ? [keyOf(member)] : []));
  // In one order, so that two occurrences that change places cannot deadlock.
  for (const key of [...new Set(keys)].sort()) {
    await takeTurn(tx, 'caseGroup', key);
    await tx.query(REGROUP, [...key.split(' '), countsIn(key, after) - countsIn(key, before)]);
  }
}
