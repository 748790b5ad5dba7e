import { deserialize } from 'node:v8';
import type { Sql } from '@inquest/db';
import type { IndexedTopic } from './fields';
import { isCommonName } from './topics';

interface Namesake {
  id: string;
  name: string;
  type: string;
  updatedAt: Date;
  topics: Buffer;
}

interface Gist {
  title: string;
  terms: Set<number>;
}

/** One text counts as an edit of another if they share at least this part of all their words. */
const SHARED_WORDS = 0.6;
/** Bounds the work where hundreds of documents have one name. */
const MAX_NAMESAKES = 100;

function gistOf(stored: Buffer): Gist {
  const topics = deserialize(stored) as IndexedTopic[];
  return { title: topics[0]?.title ?? '', terms: new Set(topics.flatMap(({ terms }) => [...terms])) };
}

function sharesWords({ terms: ours }: Gist, { terms: theirs }: Gist): boolean {
  const shared = [...ours].filter((term) => theirs.has(term)).length;
  return shared >= SHARED_WORDS * (ours.size + theirs.size - shared);
}

/**
 * Under a distinctive name, the same title or much the same text is enough. Under a common one, such as `README.md`,
 * both are needed.
 */
function isRevision(name: string, older: Gist, newer: Gist): boolean {
  const sameTitle = older.title === newer.title;
  return isCommonName(name) ? sameTitle && sharesWords(older, newer) : sameTitle || sharesWords(older, newer);
}

/**
 * Among the documents with these names, marks each that a later one revises, so that search finds only the latest.
 * Nothing is deleted, because this is a guess. The caller must have raised the base's version.
 */
export async function markSuperseded(tx: Sql, workspaceId: string, baseId: string, names: string[]): Promise<void> {
  await tx.query(
    'UPDATE documents SET superseded_by = NULL WHERE workspace_id = $1 AND base_id = $2 AND name = ANY($3) AND superseded_by IS NOT NULL',
    [workspaceId, baseId, names],
  );
  const rows = await tx.query<Namesake>(
    `SELECT id, name, type, updated_at AS "updatedAt", topics FROM (
       SELECT *, count(*) OVER (PARTITION BY name, type) AS namesakes, row_number() OVER (PARTITION BY name, type ORDER BY updated_at DESC) AS age
       FROM documents WHERE workspace_id = $1 AND base_id = $2 AND name = ANY($3) AND topics IS NOT NULL
     ) AS named WHERE namesakes > 1 AND age <= ${MAX_NAMESAKES} ORDER BY updated_at DESC`,
    [workspaceId, baseId, names],
  );
  const documents = rows.map((row) => ({ ...row, ...gistOf(row.topics) }));
  for (const older of documents) {
    // The files of one upload have the same time, and are not revisions of each other.
    const newer = documents.find(
      (other) =>
        other.name === older.name &&
        other.type === older.type &&
        other.updatedAt > older.updatedAt &&
        isRevision(older.name, older, other),
    );
    if (newer)
      await tx.query('UPDATE documents SET superseded_by = $3 WHERE workspace_id = $1 AND id = $2', [
        workspaceId,
        older.id,
        newer.id,
      ]);
  }
}
