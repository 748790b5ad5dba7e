import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyze } from '@inquest/analysis';
import type { Evidence, Finding, Language } from '@inquest/contracts';
import { readSnapshot } from '@inquest/snapshot';

const CASES_PER_SET = 5;

export interface Case {
  findings: Finding[];
  /** The findings in order from number 1, then the alert, an empty result and a failed one. */
  evidence: Record<Language, Evidence[]>;
}

async function readCase(folder: string): Promise<Case> {
  const input = await readSnapshot(
    readdirSync(folder).map((name) => ({ name, bytes: readFileSync(join(folder, name)) })),
  );
  const { findings } = analyze(input);
  const iso = (time?: number): string | null => (time === undefined ? null : new Date(time).toISOString());
  const evidenceIn = (language: Language): Evidence[] =>
    [
      ...findings.map((finding) => ({
        kind: 'finding' as const,
        title: finding.text[language],
        excerpt: [finding.text[language], ...(finding.examples ?? [])].join('\n'),
        query: finding.query ?? null,
        from: iso(finding.chart?.times[0]),
        to: iso(finding.chart?.times.at(-1)),
        finding,
      })),
      { kind: 'alert' as const, title: 'Alert', excerpt: JSON.stringify(input.alert), from: iso(input.noticedAt) },
      { kind: 'result' as const, status: 'empty' as const, title: 'Search logs', excerpt: 'No lines matched.' },
      { kind: 'result' as const, status: 'failed' as const, title: 'Query metrics', excerpt: 'The query timed out.' },
    ].map((item, index) => ({
      id: `evidence-${index + 1}`,
      number: index + 1,
      runId: 'run',
      stepId: null,
      status: 'ok',
      source: null,
      query: null,
      from: null,
      to: null,
      link: null,
      finding: null,
      createdAt: new Date(input.noticedAt).toISOString(),
      ...item,
    }));
  return { findings, evidence: { en: evidenceIn('en'), zh: evidenceIn('zh') } };
}

/** An even spread of the faults in each set under the folder. */
export async function readCases(root: string): Promise<Case[]> {
  const folders = readdirSync(root)
    .filter((set) => existsSync(join(root, set, 'truth.json')))
    .flatMap((set) => {
      const truth = JSON.parse(readFileSync(join(root, set, 'truth.json'), 'utf8')) as Record<
        string,
        { service: string | null }
      >;
      const faults = Object.keys(truth).filter((id) => truth[id]?.service);
      const step = Math.ceil(faults.length / CASES_PER_SET);
      return faults.filter((_, index) => index % step === 0).map((id) => join(root, set, id));
    });
  const cases: Case[] = [];
  for (const folder of folders) cases.push(await readCase(folder));
  return cases;
}
