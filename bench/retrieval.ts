// npm run bench -- retrieval SETS [LAYOUT...]: does search put the right runbook first, and give none when there is none?
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { itemAt } from '@inquest/analysis';
import type { InquestClient } from '@inquest/client';
import { startInquest } from '@inquest/testing';
import { LAYOUTS } from './retrieval/layouts';
import { plainBm25 } from './retrieval/plain-bm25';
import { readSet, readTrials, type Base, type Trial } from './retrieval/sets';
import { upload } from './retrieval/upload';

interface Outcome extends Trial {
  inquest: boolean;
  bm25: boolean;
}

async function outcomesOf(client: InquestClient, bases: Base[]): Promise<Outcome[]> {
  const uploaded = await Promise.all(bases.map(({ pages }) => upload(client, pages)));
  const outcomes: Outcome[] = [];
  for (const [at, { pages, trials }] of bases.entries()) {
    const { id, keys } = itemAt(uploaded, at);
    const floor = plainBm25(pages);
    for (const trial of trials) {
      const { items } = await client.searchKnowledge({
        alert: trial.alert,
        query: trial.query,
        knowledgeBaseIds: [id],
      });
      const first = items[0] ? keys.get(items[0].documentId) : null;
      outcomes.push({ ...trial, inquest: first === trial.expected, bm25: floor(trial) === trial.expected });
    }
  }
  return outcomes;
}

/** The mean of the sets, in per cent. */
function rate(sets: Outcome[][], mode: Trial['mode'], hasRunbook: boolean, who: 'inquest' | 'bm25'): string {
  const shares = sets
    .map((outcomes) =>
      outcomes.filter((outcome) => outcome.mode === mode && (outcome.expected !== null) === hasRunbook),
    )
    .filter((outcomes) => outcomes.length)
    .map((outcomes) => outcomes.filter((outcome) => outcome[who]).length / outcomes.length);
  return ((100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length).toFixed(1);
}

const first = (sets: Outcome[][], mode: Trial['mode']): string =>
  `${rate(sets, mode, true, 'inquest')} (${rate(sets, mode, true, 'bm25')})`;

const rowOf = (sets: Outcome[][]): Record<string, string> => ({
  'first (BM25)': first(sets, 'named'),
  'first, renamed (BM25)': first(sets, 'renamed'),
  'first, reworded (BM25)': first(sets, 'reworded'),
  none: rate(sets, 'named', false, 'inquest'),
  'none, renamed': rate(sets, 'renamed', false, 'inquest'),
});

async function main([folder, ...layouts]: string[]): Promise<void> {
  if (!folder) throw new Error('Name a folder of sets, each with docs/, queries.jsonl and unmatched.jsonl.');
  const names = readdirSync(folder).filter((name) => existsSync(join(folder, name, 'queries.jsonl')));
  const sets = names.map((name) => readSet(join(folder, name)));
  const inquest = await startInquest();
  try {
    const rows: Record<string, object> = {};
    for (const [layout, arrange] of Object.entries(LAYOUTS).filter(
      ([name]) => !layouts.length || layouts.includes(name),
    )) {
      const outcomes: Outcome[][] = [];
      for (const set of sets) outcomes.push(await outcomesOf(inquest.client, arrange(set)));
      rows[layout] = rowOf(outcomes);
      if (layout === 'as published' || layouts.length)
        outcomes.forEach((own, at) => (rows[`  ${names[at]}, ${layout}`] = rowOf([own])));
    }
    console.table(rows);

    const questions = readTrials(join(__dirname, 'retrieval/questions-zh.jsonl'));
    const chinese: Record<string, object> = {};
    for (const [at, { pages }] of sets.entries()) {
      const trials = questions.filter(({ expected }) => !expected || pages.some(({ key }) => key === expected));
      const answerable = trials.filter(({ expected }) => expected).length;
      if (answerable < 10) continue;
      const outcomes = [await outcomesOf(inquest.client, [{ pages, trials }])];
      chinese[`Chinese questions, ${names[at]}`] = {
        answerable,
        'first (BM25)': first(outcomes, 'question'),
        none: rate(outcomes, 'question', false, 'inquest'),
      };
    }
    console.table(chinese);
  } finally {
    await inquest.stop();
  }
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
