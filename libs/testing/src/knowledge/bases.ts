import type { InquestClient } from '@inquest/client';
import { eventually } from '../eventually';

export const untilIndexed = (client: InquestClient, id: string, timeoutMs?: number): Promise<boolean> =>
  eventually(async () => (await client.getKnowledgeBase({ id })).pendingCount === 0, timeoutMs);

export const filesOf = (
  documents: Record<string, string | Buffer>,
): { name: string; contentType: string; base64: string }[] =>
  Object.entries(documents).map(([name, content]) => ({
    name,
    contentType: '',
    base64: Buffer.from(content).toString('base64'),
  }));

/** Creates a knowledge base with these documents, and waits until they are indexed. */
export async function baseWith(
  client: InquestClient,
  documents: Record<string, string | Buffer>,
): Promise<{ id: string; documentIds: string[] }> {
  const { id } = await client.createKnowledgeBase({ name: 'Runbooks' });
  const { items } = await client.addDocuments({ id, files: filesOf(documents) });
  await untilIndexed(client, id);
  return { id, documentIds: items.map((item) => item.id) };
}
