import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { InquestClient } from '@inquest/client';
import type { Output, Request } from '@inquest/contracts';
import { startInquest } from '@inquest/testing';
import type { Case } from '../lab/case';
import { grade } from '../lab/grade';
import type { KindOfSet, Outcome } from './outcome';
import { replay } from './replay';

const QUESTION_LOOKS_BACK_MS = 120_000;

function requestFor({ alert, query, diagnosedAt }: Case): Request<'startDiagnostic'> {
  if (!alert) return { query, from: new Date(Date.parse(diagnosedAt) - QUESTION_LOOKS_BACK_MS).toISOString() };
  const { labels, annotations, startsAt, generatorURL } = alert;
  return { alert: { labels, annotations, startsAt, context: { generatorURL } } };
}

/** The connection and the diagnosis are deleted afterwards, so that no case learns from another. */
export async function diagnose(
  client: InquestClient,
  source: { kind: string; url: string },
  request: Request<'startDiagnostic'>,
): Promise<Output<'getDiagnostic'>> {
  const connection = await client.createConnection({ name: source.kind, ...source });
  const { id } = await client.startDiagnostic({ ...request, useModel: false });
  const diagnostic = await client.waitForDiagnostic(id);
  await client.deleteDiagnostic({ id });
  await client.deleteConnection({ id: connection.id });
  return diagnostic;
}

/** Recordings of the lab, each replayed by a real Prometheus and diagnosed through the API of a running Inquest. */
export const stacks: KindOfSet = {
  isIn: (folder) => existsSync(join(folder, 'cases.json')) && existsSync(join(folder, 'tsdb')),

  async score(folder, { only, reports }) {
    const set = basename(folder);
    const lastFirst = (JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8')) as Case[])
      .filter(({ id }) => id.includes(only))
      .sort((a, b) => Date.parse(b.diagnosedAt) - Date.parse(a.diagnosedAt));
    if (lastFirst.length === 0) return [];
    if (reports) mkdirSync(join(reports, set), { recursive: true });

    const outcomes: Outcome[] = [];
    const source = await replay(folder);
    const inquest = await startInquest().catch(async (error: unknown) => {
      await source.stop();
      throw error;
    });
    try {
      for (const each of lastFirst) {
        await source.rewindTo(each.diagnosedAt);
        const diagnostic = await diagnose(
          inquest.client,
          { kind: 'prometheus', url: source.url },
          { ...requestFor(each), to: each.diagnosedAt },
        );
        if (diagnostic.status !== 'succeeded') throw new Error(`${each.id} ended as ${diagnostic.status}.`);
        if (reports) writeFileSync(join(reports, set, `${each.id}.md`), diagnostic.report?.markdown ?? '');
        outcomes.unshift({
          set,
          id: each.id,
          grade: grade(each, diagnostic),
          knowsMechanism: each.words !== undefined,
          confidence: diagnostic.suspects[0]?.confidence ?? 0,
          said: diagnostic.headline ?? '',
        });
      }
    } finally {
      await Promise.all([inquest.stop(), source.stop()]);
    }
    return outcomes;
  },
};
