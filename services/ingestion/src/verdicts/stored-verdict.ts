import { sentenceOf } from '@inquest/analysis/fault-names';
import type { Analysis, Labels, Language } from '@inquest/contracts';
import type { Sql } from '@inquest/db';
import { causeOf } from '@inquest/grouping';
import type { Verdict } from '../incidents/incident-row';

type Row = Pick<Analysis, 'verdict' | 'suspects' | 'edges'> & { labels: Labels; language: Language };

/** Null unless the diagnosis succeeded and is still shared. */
export async function readVerdict(sql: Sql, workspaceId: string, diagnosticId: string): Promise<Verdict | null> {
  const [row] = await sql.query<Row>(
    `SELECT verdict, analysis -> 'suspects' AS suspects, analysis -> 'edges' AS edges, labels,
            (SELECT language FROM v_workspaces WHERE id = $1)
     FROM v_diagnostics WHERE workspace_id = $1 AND id = $2 AND shared AND status = 'succeeded' AND analysis IS NOT NULL`,
    [workspaceId, diagnosticId],
  );
  if (!row) return null;
  const cause = causeOf(row, row.labels);
  const [first] = row.suspects;
  const title = cause && first ? sentenceOf(first, row.language) : null;
  return { diagnosticId, cause, title };
}
