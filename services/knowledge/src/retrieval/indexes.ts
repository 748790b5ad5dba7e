import { setImmediate as breathe } from 'node:timers/promises';
import { deserialize } from 'node:v8';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database, type KnowledgeBase } from '@inquest/db';
import type { IndexedTopic } from '../indexing/fields';
import { BaseIndex, type IndexedDocument } from './base-index';

interface Copy {
  index: BaseIndex;
  /** The base's version that the index has caught up with. */
  version: number;
  catchingUp?: Promise<void>;
}

/** About 400 MB, or 300,000 chunks. Past it, the bases searched longest ago are dropped, and read again when needed. */
const MAX_TERMS = 30_000_000;
const DOCUMENTS_PER_READ = 200;

/** Holds this replica's copies of the indexes. Every search first checks a base's version in Postgres. */
@Injectable()
export class Indexes {
  private readonly copies = new LRUCache<string, Copy>({
    maxSize: MAX_TERMS,
    sizeCalculation: ({ index }) => Math.min(index.termCount + 1000, MAX_TERMS),
  });

  constructor(private readonly db: Database) {}

  async of({ workspaceId, id, version }: Pick<KnowledgeBase, 'workspaceId' | 'id' | 'version'>): Promise<BaseIndex> {
    const copy = this.copies.get(id) ?? { index: new BaseIndex(), version: -1 };
    if (!this.copies.has(id)) this.copies.set(id, copy);
    while (copy.version < version) {
      copy.catchingUp ??= this.catchUp(workspaceId, id, copy.index)
        .then(() => {
          copy.version = version;
          // The cache measures an entry only when it is added.
          this.copies.delete(id);
          this.copies.set(id, copy);
        })
        .finally(() => (copy.catchingUp = undefined));
      await copy.catchingUp;
    }
    return copy.index;
  }

  private async catchUp(workspaceId: string, baseId: string, index: BaseIndex): Promise<void> {
    const current = await this.db.prisma.document.findMany({
      where: { workspaceId, baseId, version: { not: null }, supersededBy: null },
      select: { id: true, name: true, type: true, version: true },
    });
    const kept = new Set(current.map(({ id }) => id));
    for (const id of [...index.documents.keys()]) if (!kept.has(id)) index.remove(id);
    const stale = current.filter(({ id, name, type, version }) => {
      const known = index.documents.get(id);
      return !known || known.version !== version || known.name !== name || known.type !== type;
    });
    for (let start = 0; start < stale.length; start += DOCUMENTS_PER_READ) {
      const rows = await this.db.query<Omit<IndexedDocument, 'topics'> & { topics: Buffer }>(
        `SELECT id, base_id AS "baseId", name, type, version, topics FROM documents
         WHERE workspace_id = $1 AND id = ANY($2) AND version IS NOT NULL AND topics IS NOT NULL`,
        [workspaceId, stale.slice(start, start + DOCUMENTS_PER_READ).map(({ id }) => id)],
      );
      for (const row of rows) {
        index.add({ ...row, topics: deserialize(row.topics) as IndexedTopic[] });
        await breathe();
      }
    }
  }
}
