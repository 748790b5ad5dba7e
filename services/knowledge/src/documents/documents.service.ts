import { Injectable } from '@nestjs/common';
import {
  found,
  InquestError,
  type Caller,
  type DocumentFormat,
  type Input,
  type KnowledgeDocument,
  type Output,
} from '@inquest/contracts';
import {
  Database,
  given,
  iso,
  newestFirst,
  olderThan,
  toPage,
  usableBy,
  likeLiteral,
  type Document,
} from '@inquest/db';
import { Outbox } from '@inquest/jobs';
import { Handles, type CallContext } from '@inquest/rpc';
import { SecretBox } from '@inquest/runtime';
import { mayChange, requireChangeable } from '../bases/access';
import { BasesService } from '../bases/bases.service';
import { advanceBase } from '../bases/lock';
import { markSuperseded } from '../indexing/revisions';
import { redactedLines } from '../reading/redacted';
import { submission } from './submissions';
import { sealFile, unreadFile } from '../indexing/unread-file';

const BULK = { source: true, sealedSource: true, content: true, topics: true } as const;
type Summary = Omit<Document, keyof typeof BULK>;

function toDocument(row: Summary): KnowledgeDocument {
  const { id, name, error, synced, sha256, size, revision, chunkCount, redactedCount, supersededBy } = row;
  const { type, format, status } = row as Pick<KnowledgeDocument, 'type' | 'format' | 'status'>;
  return {
    id,
    knowledgeBaseId: row.baseId,
    name,
    type,
    format,
    status,
    error,
    synced,
    sha256,
    size,
    revision,
    chunkCount,
    redactedCount,
    supersededBy,
    updatedAt: iso(row.updatedAt),
  };
}

@Injectable()
export class DocumentsService {
  constructor(
    private readonly db: Database,
    private readonly box: SecretBox,
    private readonly outbox: Outbox,
    private readonly bases: BasesService,
  ) {}

  @Handles('listDocuments')
  async list(
    { id, limit, cursor, status, type, search }: Input<'listDocuments'>,
    { caller }: CallContext,
  ): Promise<Output<'listDocuments'>> {
    const { workspaceId } = await this.bases.visible(caller, id);
    const name = search ? { contains: likeLiteral(search), mode: 'insensitive' as const } : undefined;
    const rows = await this.db.prisma.document.findMany({
      where: { workspaceId, baseId: id, ...given({ status, type, name }), ...olderThan(cursor) },
      omit: BULK,
      ...newestFirst(limit),
    });
    return toPage(rows, limit, toDocument);
  }

  @Handles('getDocument')
  async get({ id }: Input<'getDocument'>, { caller }: CallContext): Promise<Output<'getDocument'>> {
    const where = { workspaceId: caller.workspaceId, id, base: usableBy(caller) };
    const row = found(
      await this.db.prisma.document.findFirst({ where, omit: { topics: true }, include: { base: true } }),
      'document',
    );
    const writable = mayChange(caller, row.base);
    // An editor gets back what was saved, even before it is indexed. That text is not redacted yet, so those who can
    // only read do not get it.
    const saved = writable && row.format === 'markdown' && unreadFile(this.box, row);
    return {
      ...toDocument(row),
      content: saved ? new TextDecoder().decode(saved) : row.content,
      writable,
      redactedLines: redactedLines(row.content ?? ''),
    };
  }

  @Handles('updateDocument')
  async update(
    { id, name, type, content, revision }: Input<'updateDocument'>,
    { caller }: CallContext,
  ): Promise<KnowledgeDocument> {
    const { workspaceId, baseId } = await this.changeable(caller, id);
    return this.db.transaction(async (tx) => {
      await advanceBase(tx, workspaceId, baseId);
      const where = { workspaceId, id };
      const row = found(await tx.prisma.document.findFirst({ where, omit: { topics: true } }), 'document');
      if (revision !== undefined && revision !== row.revision)
        throw new InquestError(
          'CONFLICT',
          'Someone changed this document after you opened it. Copy your text, and open it again.',
        );
      // The name is searched too, so every edit is indexed again. The source is the new text, or else the unread file,
      // or else the stored text.
      const unread = content === undefined ? unreadFile(this.box, row) : null;
      const { source, format, sha256 } = unread
        ? submission(name ?? row.name, row.format as DocumentFormat, Buffer.from(unread))
        : submission(name ?? row.name, 'markdown', Buffer.from(content ?? row.content ?? ''));
      const updated = await tx.prisma.document.update({
        where,
        data: {
          ...given({ name, type }),
          ...(content !== undefined && { sha256, size: source.length }),
          source: null,
          sealedSource: sealFile(this.box, source),
          format,
          status: 'pending',
          error: null,
          revision: { increment: 1 },
          updatedAt: new Date(),
        },
        omit: BULK,
      });
      if (updated.name !== row.name) await markSuperseded(tx, workspaceId, baseId, [row.name]);
      await this.outbox.add(tx, 'indexDocuments', workspaceId, { documentIds: [id] });
      return toDocument(updated);
    });
  }

  @Handles('deleteDocument')
  async delete({ id }: Input<'deleteDocument'>, { caller }: CallContext): Promise<Output<'deleteDocument'>> {
    const { workspaceId, baseId } = await this.changeable(caller, id);
    await this.db.transaction(async (tx) => {
      await advanceBase(tx, workspaceId, baseId);
      const where = { workspaceId, id };
      const document = await tx.prisma.document.findFirst({ where, select: { name: true } });
      if (!document) return;
      await tx.prisma.document.deleteMany({ where });
      await markSuperseded(tx, workspaceId, baseId, [document.name]);
    });
    return {};
  }

  private async changeable(caller: Caller, id: string): Promise<Pick<Document, 'workspaceId' | 'baseId'>> {
    const row = await this.db.prisma.document.findFirst({
      where: { workspaceId: caller.workspaceId, id, base: usableBy(caller) },
      select: { workspaceId: true, baseId: true, base: true },
    });
    const document = found(row, 'document');
    requireChangeable(caller, document.base);
    return document;
  }
}
