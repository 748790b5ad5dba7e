import { Injectable } from '@nestjs/common';
import { InquestError } from '@inquest/contracts';
import { Database, type Model } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { Llm } from '@inquest/llm';
import { Log } from '@inquest/runtime';
import { lockBase } from '../bases/lock';
import { embeddedAt, isEmbedded, keyOf, signsOf, TEXTS_PER_REQUEST, textToEmbed, toBytes, unit } from './vectors';

interface Waiting {
  id: string;
  baseId: string;
  name: string;
  version: number;
}

const PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 300_000;
/** The limit for each base in each round, so that a large base does not keep the others waiting. */
const DOCUMENTS_PER_ROUND = 400;
/** This many hide a hosted endpoint's latency, and stay within the rate limit of its cheapest plan. */
const REQUESTS_AT_ONCE = 4;

/**
 * Embeds chunks. It runs after indexing and never delays it. When the model changes, it embeds everything again by
 * itself.
 */
@Injectable()
export class Embedder {
  private readonly failures = new Map<string, { count: number; retryAt: number }>();

  constructor(
    private readonly db: Database,
    private readonly llm: Llm,
    private readonly log: Log,
  ) {}

  @Every(PAUSE_MS)
  async sweep(signal: AbortSignal): Promise<void> {
    while (await this.round(signal));
  }

  /** True if more documents are waiting. */
  private async round(signal: AbortSignal): Promise<boolean> {
    let more = false;
    for (const model of await this.llm.defaults('embedding')) {
      const { count = 0, retryAt = 0 } = this.failures.get(model.id) ?? {};
      if (retryAt > Date.now()) continue;
      try {
        if (await this.embedWorkspace(model, signal)) more = true;
        this.failures.delete(model.id);
      } catch (error) {
        if (!(error instanceof InquestError)) throw error;
        this.log.warn({ workspaceId: model.workspaceId, reason: error.message }, 'Cannot embed documents');
        this.failures.set(model.id, {
          count: count + 1,
          retryAt: Date.now() + Math.min(PAUSE_MS * 2 ** count, LONGEST_PAUSE_MS),
        });
      }
    }
    return more;
  }

  private async embedWorkspace(model: Model, signal: AbortSignal): Promise<boolean> {
    let more = false;
    const key = keyOf(model);
    const { workspaceId } = model;
    const bases = await this.db.prisma.knowledgeBase.findMany({ where: { workspaceId } });
    for (const { id, version } of bases.filter((base) => !isEmbedded(base, key))) {
      // In a new order each time, so that a document that the model refuses does not block the rest.
      const waiting = await this.db.query<Waiting>(
        `SELECT id, base_id AS "baseId", name, version FROM documents
         WHERE workspace_id = $1 AND base_id = $2 AND version IS NOT NULL AND embedded_with IS DISTINCT FROM $3
         ORDER BY random() LIMIT ${DOCUMENTS_PER_ROUND}`,
        [workspaceId, id, key],
      );
      await this.embedDocuments(model, [...waiting], signal);
      if (waiting.length === DOCUMENTS_PER_ROUND) more = true;
      else
        await this.db.prisma.knowledgeBase.updateMany({
          where: { workspaceId, id },
          data: { embeddedAt: embeddedAt(key, version) },
        });
    }
    return more;
  }

  /** After a failure no further document is begun, and those under way finish. */
  private async embedDocuments(model: Model, queue: Waiting[], signal: AbortSignal): Promise<void> {
    const failures: unknown[] = [];
    const work = async (): Promise<void> => {
      while (!failures.length) {
        const next = queue.pop();
        if (!next) return;
        await this.embedDocument(model, next, signal).catch((error: unknown) => failures.push(error));
      }
    };
    await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, work));
    if (failures.length) throw failures[0];
  }

  /** Each request's vectors are stored as they come, so a failure halfway through a long document loses nothing that was paid for. */
  private async embedDocument(
    model: Model,
    { id, baseId, name, version }: Waiting,
    signal: AbortSignal,
  ): Promise<void> {
    const key = keyOf(model);
    const chunks = await this.db.query<{ topic: number; position: number; text: string; done: boolean }>(
      `SELECT c.topic, c.position, c.text, v.model IS NOT DISTINCT FROM $2 AS done
       FROM chunks c LEFT JOIN chunk_vectors v USING (document_id, topic, position)
       WHERE c.document_id = $1 AND c.workspace_id = $3 ORDER BY c.topic, c.position`,
      [id, key, model.workspaceId],
    );
    const headings = new Map(
      chunks.filter(({ position }) => !position).map(({ topic, text }) => [topic, text.slice(0, 200).split('\n')[0]]),
    );
    const missing = chunks.filter(({ done }) => !done);
    for (let start = 0; start < missing.length; start += TEXTS_PER_REQUEST) {
      const batch = missing.slice(start, start + TEXTS_PER_REQUEST);
      const texts = batch.map(({ topic, position, text }) =>
        textToEmbed(`${position ? headings.get(topic) : name}\n\n${text}`),
      );
      const vectors = (await this.llm.embed(model, texts, { scene: 'embedding', userId: null, signal })).map(unit);
      const stored = await this.db.sqlTransaction(async (tx) => {
        await lockBase(tx, model.workspaceId, baseId);
        return tx.query(
          `INSERT INTO chunk_vectors (workspace_id, base_id, document_id, model, topic, position, signs, vector)
           SELECT d.workspace_id, d.base_id, d.id, $3, v.* FROM documents d, unnest($4::int[], $5::int[], $6::varbit[], $7::bytea[]) v
           WHERE d.id = $1 AND d.version = $2
           ON CONFLICT (document_id, topic, position) DO UPDATE SET model = excluded.model, signs = excluded.signs, vector = excluded.vector RETURNING topic`,
          [
            id,
            version,
            key,
            batch.map(({ topic }) => topic),
            batch.map(({ position }) => position),
            vectors.map(signsOf),
            vectors.map(toBytes),
          ],
        );
      });
      if (!stored.length) return;
    }
    await this.db.prisma.document.updateMany({
      where: { workspaceId: model.workspaceId, id, version },
      data: { embeddedWith: key },
    });
  }
}
