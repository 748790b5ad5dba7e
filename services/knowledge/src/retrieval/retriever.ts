import { Injectable } from '@nestjs/common';
import {
  InquestError,
  type Caller,
  type DocumentType,
  type AllowedResources,
  type SearchResult,
} from '@inquest/contracts';
import { Database, usableBy } from '@inquest/db';
import type { Symptoms } from '../language/symptoms';
import { Neighbours, type Nearby } from '../meaning/neighbours';
import { Collection } from './collection';
import { excerptOf } from './excerpt';
import { Indexes } from './indexes';
import { questionOf } from './question';
import { rank, shortlist, type Match } from './rank';

export interface Retrieval extends Symptoms {
  scope: AllowedResources;
  types: readonly DocumentType[];
  limit: number;
  /** An extra test that a match must pass. */
  accepts?: (match: Match) => boolean;
}

export interface Retrieved {
  result: SearchResult & { knowledgeBaseId: string };
  /** The Markdown of the topic that matched. */
  chunks: string[];
}

const MAX_CHUNKS_READ = 200;
const ATTEMPTS = 5;

/** Finds documents, for people and for the planner alike. */
@Injectable()
export class Retriever {
  constructor(
    private readonly db: Database,
    private readonly indexes: Indexes,
    private readonly neighbours: Neighbours,
  ) {}

  async retrieve(
    caller: Caller,
    { scope, types, limit, accepts = () => true, ...symptoms }: Retrieval,
  ): Promise<Pick<Nearby, 'mode' | 'note'> & { items: Retrieved[]; hasRunbooks: boolean }> {
    let nearby: Promise<Nearby> | undefined;
    const question = questionOf(symptoms);
    // A document that changes between its ranking and the reading of its text is ranked again, so versions never mix.
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const bases = await this.db.prisma.knowledgeBase.findMany({
        where: usableBy(caller, scope),
        select: { id: true, workspaceId: true, version: true, embeddedAt: true },
      });
      nearby ??= this.neighbours.find(caller, bases, symptoms);
      const [{ neighbours, mode, note }, ...indexes] = await Promise.all([
        nearby,
        ...bases.map((base) => this.indexes.of(base)),
      ]);
      const matches = shortlist(
        rank(question, new Collection(indexes, types), limit, neighbours).filter(accepts),
        limit,
      );
      const texts = await this.chunksOf(caller, matches);
      if (texts.length < matches.length) continue;
      const items = matches.map(({ entry: { document, topic }, score, matchedBy }, at) => ({
        chunks: texts[at] ?? [],
        result: {
          documentId: document.id,
          knowledgeBaseId: document.baseId,
          diagnosticId: null,
          documentName: document.name,
          type: document.type,
          section: topic.title || null,
          excerpt: excerptOf(texts[at] ?? [], topic.forOneAlert ? null : question) || topic.title,
          score: Number(score.toFixed(4)),
          matchedBy,
        },
      }));
      return { items, mode, note, hasRunbooks: indexes.some(({ topicCounts }) => topicCounts.runbook > 0) };
    }
    throw new InquestError('UNAVAILABLE', 'The documents kept changing during the search. Try again.');
  }

  /** Leaves out a document that is no longer at the version that was ranked. */
  private async chunksOf({ workspaceId }: Caller, matches: Match[]): Promise<string[][]> {
    if (!matches.length) return [];
    const rows = await this.db.query<{ chunks: string[] }>(
      `SELECT ARRAY(SELECT text FROM chunks WHERE document_id = d.id AND topic = m.topic ORDER BY position LIMIT ${MAX_CHUNKS_READ}) AS chunks
       FROM unnest($2::text[], $3::int[], $4::int[]) WITH ORDINALITY AS m (id, version, topic, rank)
       JOIN documents d ON d.id = m.id AND d.version = m.version AND d.workspace_id = $1 ORDER BY m.rank`,
      [
        workspaceId,
        matches.map(({ entry }) => entry.document.id),
        matches.map(({ entry }) => entry.document.version),
        matches.map(({ entry }) => entry.position),
      ],
    );
    return rows.map(({ chunks }) => chunks);
  }
}
