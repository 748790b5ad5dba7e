import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database } from '@inquest/db';
import { joinSigns, wordsOf, type BaseSigns, type DocumentSigns } from './signs';
import { isEmbedded, type EmbeddedBase } from './vectors';

/** Vectors can be compared only if they have the same model key and the same number of dimensions. */
interface Space {
  key: string;
  dimensions: number;
}

interface Copy {
  /** The state of the base when this copy was started. */
  state: string;
  begunAt: number;
  signs: Promise<BaseSigns>;
}

/** About a million chunks of 768 dimensions. Past it, the bases searched longest ago are dropped. */
const MAX_BYTES = 200 * 2 ** 20;
const BYTES_PER_DOCUMENT = 500;
const DOCUMENTS_PER_READ = 2000;
/** Nothing announces that a document has been embedded, so a base that is being embedded is read again this often. */
const WHILE_EMBEDDING_MS = 2000;

/** This replica's copies of the signs of each base's vectors. Scanning them in Postgres takes several times as long. */
@Injectable()
export class SignCopies {
  private readonly copies = new LRUCache<string, Copy>({ maxSize: MAX_BYTES });

  constructor(private readonly db: Database) {}

  async of(base: EmbeddedBase, space: Space): Promise<BaseSigns> {
    const name = `${base.id} ${space.key} ${space.dimensions}`;
    const state = `${base.version} ${base.embeddedAt}`;
    const known = this.copies.get(name);
    if (known?.state === state && (isEmbedded(base, space.key) || Date.now() - known.begunAt < WHILE_EMBEDDING_MS))
      return known.signs;
    const copy = { state, begunAt: Date.now(), signs: this.read(base, space, known) };
    this.copies.set(name, copy, { size: BYTES_PER_DOCUMENT });
    try {
      const signs = await copy.signs;
      const size = 1 + signs.words.byteLength + signs.documents.length * BYTES_PER_DOCUMENT;
      // The cache measures an entry only when its value is new.
      if (this.copies.peek(name) === copy) this.copies.set(name, { ...copy }, { size: Math.min(size, MAX_BYTES) });
      return signs;
    } catch (error) {
      this.copies.delete(name);
      throw error;
    }
  }

  /** Reads only the documents that an earlier copy lacks. */
  private async read(
    { workspaceId, id: baseId }: EmbeddedBase,
    { key, dimensions }: Space,
    earlier?: Copy,
  ): Promise<BaseSigns> {
    const known = new Map((await earlier?.signs)?.documents.map((document) => [document.id, document]));
    const current = await this.db.prisma.document.findMany({
      where: { workspaceId, baseId, embeddedWith: key },
      select: { id: true, version: true },
    });
    const documents: DocumentSigns[] = [];
    const missing: string[] = [];
    for (const { id, version } of current) {
      const document = known.get(id);
      if (document && document.version === version) documents.push(document);
      else missing.push(id);
    }
    // Padded to whole words, and without the four bytes that give the length.
    const packed = `substr(varbit_send(signs::bit(${Math.ceil(dimensions / 32) * 32})), 5)`;
    for (let start = 0; start < missing.length; start += DOCUMENTS_PER_READ) {
      // `OFFSET 0` makes the planner look rows up by key. With stale statistics it might scan all the model's vectors
      // for each document.
      const rows = await this.db.query<Omit<DocumentSigns, 'words'> & { bytes: Buffer }>(
        `SELECT d.id, d.version, v.* FROM documents d, LATERAL (
           SELECT json_agg(topic) AS topics, json_agg(position) AS positions, string_agg(${packed}, '') AS bytes
           FROM (SELECT topic, position, model, signs FROM chunk_vectors WHERE document_id = d.id ORDER BY topic, position OFFSET 0) own
           WHERE model = $2 AND length(signs) = $3) v
         WHERE d.workspace_id = $4 AND d.id = ANY($1) AND d.embedded_with = $2 AND d.version IS NOT NULL AND v.bytes IS NOT NULL`,
        [missing.slice(start, start + DOCUMENTS_PER_READ), key, dimensions, workspaceId],
      );
      for (const { bytes, ...row } of rows) documents.push({ ...row, words: wordsOf(bytes) });
    }
    return joinSigns(documents);
  }
}
