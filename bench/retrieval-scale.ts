// How fast are indexing and search in large bases, by words and by meaning? `npm run bench -- retrieval-scale SET [CHUNKS]`.
import { itemAt } from '@inquest/analysis';
import type { InquestClient } from '@inquest/client';
import {
  eventually,
  startInquest,
  startScriptedModel,
  untilIndexed,
  type ScriptedModel,
  type TestInquest,
} from '@inquest/testing';
import { quantile, timed } from './measure/timing';
import { readSet, type Base, type RunbookPage } from './retrieval/sets';
import { upload } from './retrieval/upload';

type Figures = Record<string, string>;

/** About what one runbook has. */
const CHUNKS_PER_PAGE = 5;
const SENT_SINGLY = 300;
/** As many as the common open models give. */
const DIMENSIONS = 768;

/** Copies of real runbooks, each copy under a product name of its own: a hard case, since every page has hundreds of near twins. */
function copiesOf(pages: RunbookPage[], count: number): RunbookPage[] {
  return Array.from({ length: count }, (_, number) => {
    const { key, content } = itemAt(pages, number % pages.length);
    const copy = Math.floor(number / pages.length);
    const product = copy
      ? `Q${[...copy.toString(20)].map((digit) => 'bcdfghjklmnpqrstvwxz'[parseInt(digit, 20)]).join('')}o`
      : '';
    const alert = key.replace(/\.md$/, '');
    return { key: product + key, name: product + key, content: content.replaceAll(alert, product + alert) };
  });
}

/** A stand-in embedding of a real model's size. It is the same for the same text, and random for any other. */
function vectorOf(text: string): number[] {
  let state = 0;
  for (let at = 0; at < text.length; at++) state = Math.imul(state ^ text.charCodeAt(at), 0x01000193);
  const vector: number[] = [];
  while (vector.length < DIMENSIONS) vector.push((state = (Math.imul(state, 1664525) + 1013904223) | 0) >> 28);
  return vector;
}

const rate = (count: number, ms: number): string => `${Math.round((count / ms) * 1000)} a second`;

/** The floor is a search of no base. */
async function searches(client: InquestClient, { trials }: Base, mode: string): Promise<Figures> {
  const coldMs = await timed(() => client.searchKnowledge({ query: 'disk' }));
  const times: number[] = [];
  const floors: number[] = [];
  for (const { alert } of trials.slice(0, 200)) {
    times.push(
      await timed(async () => {
        const found = await client.searchKnowledge({ alert });
        if (found.mode !== mode || found.note) throw new Error(`The search was ${found.mode}. ${found.note}`);
      }),
    );
    floors.push(await timed(() => client.searchKnowledge({ alert, knowledgeBaseIds: [] })));
  }
  const cell = (share: number): string =>
    `${quantile(times, share).toFixed(1)} ms (${(quantile(times, share) / quantile(floors, share)).toFixed(1)}x)`;
  return { [`${mode}, first`]: `${Math.round(coldMs)} ms`, [`${mode}, p50`]: cell(0.5), [`${mode}, p95`]: cell(0.95) };
}

/** Each request waits for the one before it. The floor sends them again, which stores and indexes nothing. */
async function singly(client: InquestClient, pages: RunbookPage[]): Promise<Figures> {
  const { id } = await client.createKnowledgeBase({ name: 'Singly' });
  const send = async (): Promise<void> => {
    for (const { name, content } of pages) await client.addDocuments({ id, name, content });
    await untilIndexed(client, id);
  };
  const ms = await timed(send);
  const floor = await timed(send);
  await client.deleteKnowledgeBase({ id });
  return { 'documents, one to a request': `${rate(pages.length, ms)} (${(ms / floor).toFixed(1)}x)` };
}

const untilEmbedded = (inquest: TestInquest): Promise<unknown> =>
  eventually(async () => !(await inquest.sql('SELECT FROM knowledge_bases WHERE embedded_at IS NULL')).length, 600_000);

/**
 * Copies another chunk's vector to each chunk that has none. Embedding them all would take minutes, and that rate is
 * already measured.
 */
async function copyVectors(inquest: TestInquest): Promise<void> {
  await inquest.sql(
    `WITH lent AS (SELECT *, row_number() OVER () - 1 AS n FROM chunk_vectors),
          bare AS (SELECT c.*, base_id, row_number() OVER () AS n FROM chunks c JOIN documents d ON d.id = document_id WHERE embedded_with IS NULL)
     INSERT INTO chunk_vectors (workspace_id, base_id, document_id, topic, position, model, signs, vector)
     SELECT b.workspace_id, b.base_id, b.document_id, b.topic, b.position, model, signs, vector
     FROM bare b JOIN lent l ON l.n = b.n % (SELECT count(*) FROM lent)`,
  );
  await inquest.sql('UPDATE documents SET embedded_with = (SELECT model FROM chunk_vectors LIMIT 1)');
}

/** The second size is a base of nine times the first, searched together with it. */
async function measure(inquest: TestInquest, set: Base, { baseUrl }: ScriptedModel, usual: number): Promise<Figures[]> {
  const { client } = inquest;
  const countChunks = async (): Promise<number> =>
    itemAt(await inquest.sql<{ count: number }>('SELECT count(*)::int FROM chunks'), 0).count;
  const copies = copiesOf(set.pages, 10 * usual);
  const { id } = await client.createModel({ name: 'Vectors', kind: 'embedding', baseUrl, model: 'm' });
  const columns: Figures[] = [];
  for (const pages of [copies.slice(0, usual), copies.slice(usual)]) {
    await client.updateModel({ id, default: false });
    const before = await countChunks();
    const indexingMs = await timed(() => upload(client, pages));
    const chunks = await countChunks();
    const byWords = {
      chunks: String(chunks),
      'chunks indexed': rate(chunks - before, indexingMs),
      'documents, 100 to a request': rate(pages.length, indexingMs),
      ...(await singly(client, pages.slice(0, SENT_SINGLY))),
      ...(await searches(client, set, 'lexical')),
    };
    if (before) await copyVectors(inquest);
    await client.updateModel({ id, default: true });
    const embeddingMs = await timed(() => untilEmbedded(inquest));
    const embedded = before ? '' : rate(chunks, embeddingMs);
    columns.push({ ...byWords, 'chunks embedded': embedded, ...(await searches(client, set, 'hybrid')) });
  }
  return columns;
}

async function main([folder, wanted = '10000']: string[]): Promise<void> {
  if (!folder) throw new Error('Name a set: a folder with docs/, queries.jsonl and unmatched.jsonl.');
  const set = readSet(folder);
  const [inquest, model] = await Promise.all([
    startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } }),
    startScriptedModel(undefined, { embed: vectorOf }),
  ]);
  try {
    const [usual = {}, tenfold = {}] = await measure(inquest, set, model, Math.ceil(Number(wanted) / CHUNKS_PER_PAGE));
    console.table(
      Object.fromEntries(Object.keys(usual).map((name) => [name, { '1x': usual[name], '10x': tenfold[name] }])),
    );
  } finally {
    await Promise.all([inquest.stop(), model.stop()]);
  }
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error);
  process.exitCode = 1;
});
