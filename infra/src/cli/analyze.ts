import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { analyze } from '@inquest/analysis';
import { confidenceInWords, isWorthShowing, titleOf } from '@inquest/analysis/fault-names';
import type { Analysis, Language, Suspect } from '@inquest/contracts';
import { isSnapshotFile, readForAnalysis, type SnapshotFile } from '@inquest/snapshot';
import { UsageError } from './command';
import { harmless } from './terminal';

export const usage = `Usage: inquest analyze <snapshot> [--json] [--language en|zh]

Names the likely cause of an incident from a snapshot: a folder, a .zip, or its files one by one.
It needs no server and no model.`;

const OPTIONS = {
  json: { type: 'boolean' },
  language: { type: 'string', default: 'en' },
} as const;

const HEADINGS = {
  en: {
    root_cause: 'Likely cause',
    inconclusive: 'Inconclusive: the evidence is not enough to name a cause.',
    onset: 'Began',
    gaps: 'Not checked',
    suspects: 'Suspects',
    ruledOut: 'Ruled out',
    findings: 'Findings',
  },
  zh: {
    root_cause: '可能的根因',
    inconclusive: '无法定论：证据不足以确定根因。',
    onset: '开始时间',
    gaps: '未能检查',
    suspects: '可疑对象',
    ruledOut: '已排除',
    findings: '发现',
  },
};

function filesAt(path: string): SnapshotFile[] {
  const names = statSync(path).isDirectory() ? readdirSync(path).filter(isSnapshotFile) : null;
  return (names?.map((name) => join(path, name)) ?? [path]).map((name) => ({ name, bytes: readFileSync(name) }));
}

function report(analysis: Analysis, language: Language): string {
  const { verdict, onset, gaps, unexamined = [], suspects, ruledOut, findings } = analysis;
  const cause = verdict === 'root_cause' ? suspects[0] : undefined;
  const named = (suspect: Suspect): string => `${suspect.name}, ${titleOf(suspect, language)}`;
  const headings = HEADINGS[language];
  const section = (heading: string, lines: string[]): string[] =>
    lines.length ? ['', heading, ...lines.map((line) => `  ${line}`)] : [];
  const lines = [
    cause ? `${headings.root_cause}: ${named(cause)}` : headings.inconclusive,
    ...unexamined.map((gap) => gap[language]),
    ...(onset ? [`${headings.onset}: ${onset.replace('T', ' ').slice(0, 19)} UTC`] : []),
    ...section(
      headings.gaps,
      gaps.map((gap) => gap[language]),
    ),
    ...section(
      headings.suspects,
      suspects
        .filter(isWorthShowing)
        .flatMap((suspect, index) => [
          `${index + 1}. ${named(suspect)} (${confidenceInWords(suspect.confidence, language)}) [${suspect.findingIds.join(', ')}]`,
          `   ${suspect.reason[language]}`,
          ...(suspect.path.length > 1 ? [`   ${suspect.path.join(' → ')}`] : []),
        ]),
    ),
    ...section(
      headings.ruledOut,
      ruledOut.map(({ reason }) => reason[language]),
    ),
    ...section(
      headings.findings,
      findings.flatMap(({ id, text, examples = [] }) => [
        `[${id}] ${text[language]}`,
        ...examples.slice(0, 1).map((example) => `     ${example}`),
      ]),
    ),
  ];
  return lines.map(harmless).join('\n');
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals: paths } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const { language, json } = values;
  if (!paths.length) throw new UsageError('Name a snapshot.');
  if (language !== 'en' && language !== 'zh') throw new UsageError(`The language must be en or zh, not ${language}.`);
  const analysis = analyze(await readForAnalysis(paths.flatMap(filesAt)));
  process.stdout.write(`${json ? JSON.stringify(analysis) : report(analysis, language)}\n`);
  return 0;
}
