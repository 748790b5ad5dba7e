import { Injectable } from '@nestjs/common';
import { found, InquestError, type Input, type Output } from '@inquest/contracts';
import { Database, newId } from '@inquest/db';
import { Outbox } from '@inquest/jobs';
import { Handles, type CallContext } from '@inquest/rpc';
import { SecretBox } from '@inquest/runtime';
import { BasesService } from '../bases/bases.service';
import { lockBase } from '../bases/lock';
import { place, submissionsOf, type Stored } from './submissions';
import { sealFile } from '../indexing/unread-file';

/** Enough to spread a job's fixed cost, and few enough that progress shows. */
const DOCUMENTS_PER_JOB = 25;

@Injectable()
export class UploadsService {
  constructor(
    private readonly db: Database,
    private readonly box: SecretBox,
    private readonly outbox: Outbox,
    private readonly bases: BasesService,
  ) {}

  @Handles('addDocuments')
  async add(input: Input<'addDocuments'>, { caller }: CallContext): Promise<Output<'addDocuments'>> {
    const base = await this.bases.changeable(caller, input.id);
    const { submissions, skipped } = await submissionsOf(input);
    const names = submissions.map(({ name }) => name);
    if (input.mode !== 'add' && new Set(names).size < names.length)
      throw new InquestError('INVALID_INPUT', 'Two of the files have the same name, so one would replace the other.');

    return this.db.sqlTransaction(async (tx) => {
      found((await lockBase(tx, base.workspaceId, base.id)) || null, 'knowledge base');
      const stored = await tx.query<Stored>(
        'SELECT id, name, type, status, synced, sha256, superseded_by AS "supersededBy" FROM documents WHERE workspace_id = $1 AND base_id = $2 AND name = ANY($3)',
        [base.workspaceId, base.id, names],
      );
      const placed = submissions.map((sent) => {
        const document = { ...sent, id: newId(), ...place(sent, stored, input) };
        // If the same file comes again later in this upload, it is then found to be unchanged.
        stored.unshift({
          ...document,
          type: input.type,
          status: 'pending',
          synced: input.mode === 'sync',
          supersededBy: null,
        });
        return document;
      });
      const removed = placed.flatMap(({ removes = [] }) => removes);
      if (removed.length)
        await tx.query('DELETE FROM documents WHERE workspace_id = $1 AND id = ANY($2)', [base.workspaceId, removed]);
      const changed = placed.filter(({ outcome }) => outcome !== 'unchanged');
      for (let start = 0; start < changed.length; start += DOCUMENTS_PER_JOB) {
        const batch = changed.slice(start, start + DOCUMENTS_PER_JOB);
        // One parameter for each value, since a large text in an array would be escaped character by character.
        const rows = batch.map(
          (_, row) => `($1, $2, $3, $4, 'pending', ${[5, 6, 7, 8, 9, 10].map((n) => `$${row * 6 + n}`)})`,
        );
        // Unchecked SQL: the number of rows varies.
        await tx.query(
          `INSERT INTO documents (workspace_id, base_id, type, synced, status, id, name, format, sha256, size, sealed_source) VALUES ${rows}
           ON CONFLICT (id) DO UPDATE SET type = excluded.type, format = excluded.format, sha256 = excluded.sha256, size = excluded.size,
             source = NULL, sealed_source = excluded.sealed_source, status = 'pending', error = NULL, revision = documents.revision + 1, updated_at = now()`,
          [
            base.workspaceId,
            base.id,
            input.type,
            input.mode === 'sync',
            ...batch.flatMap(({ id, name, format, sha256, source }) => [
              id,
              name,
              format,
              sha256,
              source.length,
              sealFile(this.box, source),
            ]),
          ],
        );
        await this.outbox.add(tx, 'indexDocuments', base.workspaceId, { documentIds: batch.map(({ id }) => id) });
      }
      const [first] = placed;
      if (!first) throw new Error('An upload without documents was accepted.');
      return { id: first.id, items: placed.map(({ id, name, outcome }) => ({ id, name, outcome })), skipped };
    });
  }
}
