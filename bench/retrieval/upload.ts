import { itemAt } from '@inquest/analysis';
import type { InquestClient } from '@inquest/client';
import { filesOf, untilIndexed } from '@inquest/testing';
import type { RunbookPage } from './sets';

const FILES_PER_REQUEST = 100;

/** Indexes pages in a new base. Gives its id, and each document's page. */
export async function upload(
  client: InquestClient,
  pages: RunbookPage[],
): Promise<{ id: string; keys: Map<string, string> }> {
  const { id } = await client.createKnowledgeBase({ name: 'Bench' });
  const keys = new Map<string, string>();
  for (let start = 0; start < pages.length; start += FILES_PER_REQUEST) {
    const batch = pages.slice(start, start + FILES_PER_REQUEST);
    const { items } = await client.addDocuments({
      id,
      files: batch.flatMap(({ name, content }) => filesOf({ [name]: content })),
    });
    items.forEach((item, at) => keys.set(item.id, itemAt(batch, at).key));
  }
  await untilIndexed(client, id, 600_000);
  return { id, keys };
}
