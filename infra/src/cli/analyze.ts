import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { analyze } from '@inquest/analysis';
import { answerOf, type Line } from '@inquest/analysis/answer';
import { confidenceInWords } from '@inquest/analysis/fault-names';
import type { Analysis, Finding, Language } from '@inquest/contracts';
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
    aside: (text: string) => ` (${text})`,
    next: 'Next: ',
    others: 'Other suspects',
    ruledOut: 'Ruled out',
    gaps: 'Could not be checked',
    findings: 'Evidence',
  },
  zh: {
    aside: (text: string) => `（${text}）`,
    next: '下一步：',
    others: '其他可疑对象',
    ruledOut: '已排除',
    gaps: '未能检查',
    findings: '证据',
  },
};

function filesAt(path: string): SnapshotFile[] {
  const names = statSync(path).isDirectory() ? readdirSync(path).filter(isSnapshotFile) : null;
  return (names?.map((name) => join(path, name)) ?? [path]).map((name) => ({ name, bytes: readFileSync(name) }));
}

function report(analysis: Analysis, language: Language): string {
  const { verdict, gaps, unexamined = [], suspects, ruledOut, findings } = analysis;
  const { headline, lines, steps, support } = answerOf(analysis, language);
  const cause = verdict === 'root_cause' ? suspects[0] : undefined;
  const headings = HEADINGS[language];
  const section = (heading: string, texts: string[]): string[] =>
    texts.length ? ['', heading, ...texts.map((text) => `  ${text}`)] : [];
  const cited = ({ text, findingIds }: Line): string => [text, ...findingIds.map((id) => `[${id}]`)].join(' ');
  const told = lines.flatMap(({ findingIds }) => findingIds);
  // A finding that the answer already states is listed only by its source.
  const sourceOf = ({ id, text, query, selector, signal, examples = [] }: Finding): string[] =>
    told.includes(id)
      ? [`[${id}] ${examples[0] ?? query ?? selector ?? (signal || text[language])}`]
      : [`[${id}] ${text[language]}`, ...[examples[0] ?? selector ?? []].flat().map((line) => `     ${line}`)];
  return [
    cause ? headline + headings.aside(confidenceInWords(cause.confidence, language)) : headline,
    [...unexamined.map((gap) => gap[language]), ...lines.filter(({ role }) => role !== 'aside').map(cited)].join(' '),
    ...steps.flatMap(({ text, command }) => [headings.next + text, ...(command ? [`  ${command}`] : [])]),
    ...section(headings.others, lines.filter(({ role }) => role === 'aside').map(cited)),
    ...section(
      headings.ruledOut,
      ruledOut.filter(({ name }) => !cause?.impact?.names.includes(name)).map(({ reason }) => reason[language]),
    ),
    ...section(
      headings.gaps,
      gaps.map((gap) => gap[language]),
    ),
    ...section(
      headings.findings,
      findings
        .filter((one) => one.kind === 'alert' || told.includes(one.id) || support.includes(one))
        .flatMap(sourceOf),
    ),
  ]
    .map(harmless)
    .join('\n');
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
