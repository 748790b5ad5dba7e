import { Injectable } from '@nestjs/common';
import type { DocumentFormat, Payload } from '@inquest/contracts';
import { Database, type Document, type SqlTransaction } from '@inquest/db';
import { GivesUp, Works, type GiveUpContext, type JobContext } from '@inquest/jobs';
import { SecretBox } from '@inquest/runtime';
import { advanceBase } from '../bases/lock';
import { unreadFile } from './unread-file';
import { countRedacted } from '../reading/redacted';
import type { Prepared } from './prepare.worker';
import { Readers } from './readers';
import { markSuperseded } from './revisions';

type Read = Pick<Document, 'id' | 'workspaceId' | 'revision' | 'name'> & Prepared;

@Injectable()
export class Indexer {
  constructor(
    private readonly db: Database,
    private readonly box: SecretBox,
    private readonly readers: Readers,
  ) {}

  /** A job's documents are all of one base. They commit together, so search sees a document's old version or its new one. */
  @Works('indexDocuments')
  async index(
    { documentIds }: Payload<'indexDocuments'>,
    { workspaceId, signal, retriedAfter }: JobContext,
  ): Promise<void> {
    if (retriedAfter !== null)
      await this.db.prisma.document.updateMany({
        where: { workspaceId, id: { in: documentIds }, status: 'failed', error: `Indexing failed: ${retriedAfter}` },
        data: { status: 'pending', error: null },
      });
    const pending = await this.db.prisma.document.findMany({
      where: { workspaceId, id: { in: documentIds }, status: 'pending' },
      select: {
        id: true,
        workspaceId: true,
        baseId: true,
        revision: true,
        name: true,
        format: true,
        source: true,
        sealedSource: true,
      },
    });
    const baseId = pending[0]?.baseId;
    if (!baseId) return;
    const read: Read[] = [];
    for (const document of pending) {
      const file = {
        name: document.name,
        format: document.format as DocumentFormat,
        source: unreadFile(this.box, document) ?? new Uint8Array(),
      };
      read.push({ ...document, ...(await this.readers.prepare(file, signal)) });
    }
    await this.db.sqlTransaction(async (tx) => {
      const version = await advanceBase(tx, workspaceId, baseId);
      if (version === undefined) return;
      const chunks = new Map<string, string[][]>();
      for (const document of read) {
        if (document.status === 'failed') await this.fail(tx, document);
        else if (await this.store(tx, document, version)) chunks.set(document.id, document.chunks);
      }
      await this.replaceChunks(tx, workspaceId, chunks);
      await markSuperseded(
        tx,
        workspaceId,
        baseId,
        read.map(({ name }) => name),
      );
    });
  }

  @GivesUp('indexDocuments')
  async giveUp({ documentIds }: Payload<'indexDocuments'>, { workspaceId, reason }: GiveUpContext): Promise<void> {
    await this.db.prisma.document.updateMany({
      where: { workspaceId, id: { in: documentIds }, status: 'pending' },
      data: { status: 'failed', error: `Indexing failed: ${reason}` },
    });
  }

  private async fail(
    tx: SqlTransaction,
    { id, workspaceId, revision, error }: Read & { status: 'failed' },
  ): Promise<void> {
    await tx.query(
      `UPDATE documents SET status = 'failed', error = $3 WHERE id = $1 AND revision = $2 AND workspace_id = $4`,
      [id, revision, error, workspaceId],
    );
  }

  /** False if the document was edited or deleted while it was being read. */
  private async store(tx: SqlTransaction, document: Read & { status: 'indexed' }, version: number): Promise<boolean> {
    const { id, workspaceId, revision, content, topics, chunks } = document;
    const stored = await tx.query(
      `UPDATE documents SET status = 'indexed', error = NULL, source = NULL, sealed_source = NULL, embedded_with = NULL, content = $3, topics = $4, chunk_count = $5, version = $6,
         redacted_count = $7
       WHERE id = $1 AND revision = $2 AND workspace_id = $8 RETURNING id`,
      [id, revision, content, topics, chunks.flat().length, version, countRedacted(content), workspaceId],
    );
    return stored.length > 0;
  }

  private async replaceChunks(tx: SqlTransaction, workspaceId: string, chunks: Map<string, string[][]>): Promise<void> {
    const rows = [...chunks].flatMap(([id, topics]) =>
      topics.flatMap((texts, topic) => texts.map((text, position) => ({ id, topic, position, text }))),
    );
    await tx.query(
      `WITH vectors AS (DELETE FROM chunk_vectors WHERE workspace_id = $1 AND document_id = ANY($2))
       DELETE FROM chunks WHERE workspace_id = $1 AND document_id = ANY($2)`,
      [workspaceId, [...chunks.keys()]],
    );
    await tx.query(
      `INSERT INTO chunks (workspace_id, document_id, topic, position, text)
       SELECT $1, * FROM json_to_recordset($2::json) AS added (id text, topic int, position int, text text)`,
      [workspaceId, JSON.stringify(rows)],
    );
  }
}
