// npm run bench -- retrieval-scale SET [CHUNKS]: how fast are indexing and search in one large base?
import { startInquest } from '@inquest/testing';
import { readSet, type Page } from './retrieval/sets';
import { upload } from './retrieval/upload';
import { quantile, timed } from './measure/timing';

/** About what one runbook has. */
const CHUNKS_PER_PAGE = 5;

/** Copies of real runbooks, each copy under a product name of its own: a hard case, since every page has hundreds of near twins. */
function copiesOf(pages: Page[], count: number): Page[] {
  return Array.from({ length: count }, (_, number) => {
    const { key, content } = pages[number % pages.length]!;
    const copy = Math.floor(number / pages.length);
    const product = copy
      ? `Q${[...copy.toString(20)].map((digit) => 'bcdfghjklmnpqrstvwxz'[parseInt(digit, 20)]).join('')}o`
      : '';
    const alert = key.replace(/\.md$/, '');
    return { key: product + key, name: product + key, content: content.replaceAll(alert, product + alert) };
  });
}

async function main([folder, wanted = '100000']: string[]): Promise<void> {
  if (!folder) throw new Error('Name a set: a folder with docs/, queries.jsonl and unmatched.jsonl.');
  const { pages, trials } = readSet(folder);
  const inquest = await startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } });
  const { client } = inquest;
  try {
    const copies = copiesOf(pages, Math.ceil(Number(wanted) / CHUNKS_PER_PAGE));
    const indexingMs = await timed(() => upload(client, copies));
    const [{ chunks } = { chunks: 0 }] = await inquest.sql<{ chunks: number }>(
      'SELECT count(*)::int AS chunks FROM chunks',
    );
    const coldMs = await timed(() => client.searchKnowledge({ query: 'disk' }));
    const [searches, floors]: [number[], number[]] = [[], []];
    for (const { alert } of trials) {
      searches.push(await timed(() => client.searchKnowledge({ alert })));
      floors.push(await timed(() => client.searchKnowledge({ alert, knowledgeBaseIds: [] })));
    }
    console.log(
      `${chunks} chunks of ${copies.length} documents, uploaded and indexed at ${Math.round((chunks / indexingMs) * 1000)} a second`,
    );
    console.log(`The first search, which loads the index, took ${Math.round(coldMs)} ms`);
    const row = (share: number): object => {
      const [search, floor] = [quantile(searches, share), quantile(floors, share)];
      return {
        'search, ms': search.toFixed(1),
        'of no base, ms': floor.toFixed(1),
        ratio: (search / floor).toFixed(1),
      };
    };
    console.table({ p50: row(0.5), p95: row(0.95) });
  } finally {
    await inquest.stop();
  }
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
