import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { batchesOf, type InquestClient } from '@inquest/client';
import type { DocumentType, Page } from '@inquest/contracts';
import { MAX_DOCUMENT_BYTES } from '@inquest/contracts/formats';
import type { LocalFile } from './knowledge-folder';

export interface Mirrored {
  added: string[];
  updated: string[];
  removed: string[];
  unchanged: number;
  failed: { name: string; error: string }[];
  /** The lines of the uploaded files in which something was redacted. */
  hidden: { name: string; line: number; text: string }[];
}

/** How long indexing may make no progress before the command stops waiting. */
const STALL_TIMEOUT_MS = 600_000;

async function all<Item>(list: (page: { limit: number; cursor?: string }) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await list({ limit: 500, cursor });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items;
}

/**
 * Finds or creates the knowledge base, and resolves to its id. A dry run creates none, and resolves to null instead.
 */
export async function baseNamed(client: InquestClient, name: string, dryRun: boolean): Promise<string | null> {
  const bases = (await all(client.listKnowledgeBases)).filter((base) => base.id === name || base.name === name);
  if (bases.length > 1)
    throw new Error(
      `${bases.length} knowledge bases are called ${name}. Give --base one of their ids: ${bases.map(({ id }) => id).join(', ')}`,
    );
  return bases[0]?.id ?? (dryRun ? null : (await client.createKnowledgeBase({ name })).id);
}

async function untilIndexed(client: InquestClient, id: string): Promise<void> {
  let fewest = Infinity;
  let progressAt = Date.now();
  for (let pause = 10; ; pause = Math.min(pause * 1.3, 500)) {
    const { pendingCount } = await client.getKnowledgeBase({ id });
    if (!pendingCount) return;
    if (pendingCount < fewest) {
      fewest = pendingCount;
      progressAt = Date.now();
    }
    if (Date.now() - progressAt > STALL_TIMEOUT_MS)
      throw new Error(`${pendingCount} documents are stored, but Inquest is not indexing them.`);
    await sleep(pause);
  }
}

async function hiddenIn(client: InquestClient, id: string, names: Set<string>): Promise<Mirrored['hidden']> {
  const hidden: Mirrored['hidden'] = [];
  for (const document of await all((page) => client.listDocuments({ id, status: 'indexed', ...page }))) {
    if (!document.synced || !document.redactedCount || !names.has(document.name)) continue;
    const { name, redactedLines } = await client.getDocument({ id: document.id });
    hidden.push(...redactedLines.map((line) => ({ name, ...line })));
  }
  return hidden;
}

export async function mirror(
  client: InquestClient,
  id: string | null,
  files: LocalFile[],
  { type, dryRun }: { type: DocumentType; dryRun: boolean },
): Promise<Mirrored> {
  const documents = id ? await all((page) => client.listDocuments({ id, ...page })) : [];
  const synced = new Map(documents.filter((document) => document.synced).map((document) => [document.name, document]));
  const names = new Set(files.map(({ name }) => name));
  const gone = [...synced.values()].filter(({ name }) => !names.has(name));
  const tooLarge = files.filter(({ size }) => size > MAX_DOCUMENT_BYTES);
  const changed = files.filter(({ name, size, sha256 }) => {
    const stored = synced.get(name);
    return (
      size <= MAX_DOCUMENT_BYTES && (stored?.sha256 !== sha256 || stored.type !== type || stored.status === 'failed')
    );
  });
  const failed = tooLarge.map(({ name }) => ({
    name,
    error: 'It is over the limit of 20 MB for a document. Split it.',
  }));

  if (id && !dryRun) {
    for (const batch of batchesOf(changed)) {
      const read = batch.map(({ name, path }) => ({
        name,
        contentType: '',
        base64: readFileSync(path, 'base64'),
      }));
      await client.addDocuments({ id, type, mode: 'sync', files: read });
    }
    // Removing comes last, so that a renamed runbook is never missing.
    await untilIndexed(client, id);
    for (const document of gone) await client.deleteDocument({ id: document.id });
    for (const { name, error, synced: ours } of await all((page) =>
      client.listDocuments({ id, status: 'failed', ...page }),
    ))
      if (ours) failed.push({ name, error: error ?? '' });
  }
  const failedNames = new Set(failed.map(({ name }) => name));
  const sent = changed.map(({ name }) => name).filter((name) => !failedNames.has(name));
  return {
    added: sent.filter((name) => !synced.has(name)),
    updated: sent.filter((name) => synced.has(name)),
    removed: gone.map(({ name }) => name),
    unchanged: files.length - changed.length - tooLarge.length,
    failed,
    hidden: id && !dryRun && sent.length ? await hiddenIn(client, id, new Set(sent)) : [],
  };
}
