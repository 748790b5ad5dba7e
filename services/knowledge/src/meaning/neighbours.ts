import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { InquestError, type Caller } from '@inquest/contracts';
import { Database, type Model } from '@inquest/db';
import { Llm } from '@inquest/llm';
import { Callers } from '@inquest/rpc';
import { symptomsText, type Symptoms } from '../language/symptoms';
import { SignCopies } from './sign-copies';
import { nearestBySigns, packSigns } from './signs';
import {
  cosine,
  fromBytes,
  isEmbedded,
  keyOf,
  meanCosine,
  textToEmbed,
  unit,
  UNRELATED_ALERTS,
  type EmbeddedBase,
  type Neighbour,
} from './vectors';

export interface Nearby {
  mode: 'lexical' | 'hybrid';
  note: string | null;
  /** The nearest last. */
  neighbours: Neighbour[];
}

/** Words alone give a good answer, so a slow model is not waited for. */
const TIMEOUT_MS = 3000;
/** This many chunks, those that share the most signs with the question, are compared by their full vectors. */
const COMPARED = 100;
const NOTES = {
  en: {
    down: (reason: string) => `Searched by words only, since the embedding model failed. ${reason}`,
    behind: 'Some documents are not embedded yet, and were searched by words only.',
  },
  zh: {
    down: (reason: string) => `向量模型调用失败，本次仅按关键词检索。${reason}`,
    behind: '部分文档尚未生成向量，这些文档仅按关键词检索。',
  },
};

/** The topics nearest in meaning to a question, when the workspace has an embedding model. */
@Injectable()
export class Neighbours {
  /** Each model's cosine between unrelated texts. */
  private readonly floors = new LRUCache<string, number>({ max: 1000 });

  constructor(
    private readonly db: Database,
    private readonly llm: Llm,
    private readonly callers: Callers,
    private readonly signs: SignCopies,
  ) {}

  async find(caller: Caller, bases: EmbeddedBase[], symptoms: Symptoms): Promise<Nearby> {
    const text = textToEmbed(symptomsText(symptoms));
    const model = bases.length && text ? await this.llm.find(caller.workspaceId, 'embedding') : null;
    if (!model) return { mode: 'lexical', note: null, neighbours: [] };
    const notes = NOTES[await this.callers.languageOf(caller.workspaceId)];
    try {
      const neighbours = await this.nearest(caller, model, bases, text);
      return {
        mode: 'hybrid',
        note: bases.every((base) => isEmbedded(base, keyOf(model))) ? null : notes.behind,
        neighbours,
      };
    } catch (error) {
      if (!(error instanceof InquestError)) throw error;
      return { mode: 'lexical', note: notes.down(error.message), neighbours: [] };
    }
  }

  // This scans the caller's bases in full. An approximate index would be shared with other tenants, whose vectors would
  // change the result.
  private async nearest(
    { workspaceId, userId }: Caller,
    model: Model,
    bases: EmbeddedBase[],
    text: string,
  ): Promise<Neighbour[]> {
    const key = keyOf(model);
    const known = this.floors.get(model.id + key);
    const texts = known === undefined ? [text, ...UNRELATED_ALERTS] : [text];
    const [asked, ...unrelated] = (
      await this.llm.embed(model, texts, { scene: 'embedding', userId, timeoutMs: TIMEOUT_MS })
    ).map(unit);
    if (!asked) throw new Error('The embedding model gave no vector for the question.');
    const floor = known ?? Math.min(meanCosine(unrelated), 0.95);
    this.floors.set(model.id + key, floor);
    const signs = await Promise.all(bases.map((base) => this.signs.of(base, { key, dimensions: asked.length })));
    const candidates = nearestBySigns(signs, packSigns(asked), COMPARED);
    // The limit keeps each to a look-up by key. A join may be planned as a scan of every vector.
    const rows = await this.db.query<{ documentId: string; topic: number; vector: Buffer }>(
      `SELECT "documentId", topic, vector FROM json_to_recordset($3) AS c ("documentId" text, topic int, position int), LATERAL (
         SELECT workspace_id, model, vector FROM chunk_vectors
         WHERE (document_id, topic, position) = (c."documentId", c.topic, c.position) LIMIT 1) v
       WHERE workspace_id = $1 AND model = $2`,
      [workspaceId, key, JSON.stringify(candidates)],
    );
    return rows
      .map(({ vector, ...topic }) => ({
        ...topic,
        nearness: (cosine(asked, fromBytes(vector)) - floor) / (1 - floor),
      }))
      .sort((a, b) => a.nearness - b.nearness);
  }
}
