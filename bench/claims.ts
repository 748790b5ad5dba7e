// How many true claims about real snapshots the verifier rejects, and how many corrupted ones it catches.
// The wordings are model-written, without sight of the verifier.
// Usage: claims FOLDER [--half tuning|held-out] [--misses] where FOLDER holds sets of snapshots, each with a truth.json.
import { parseArgs } from 'node:util';
import type { Language } from '@inquest/contracts';
import { check } from '@inquest/reporting';
import { Random } from '@inquest/testing';
import { type Case, readCases } from './claims/cases';
import { type Claim, claimsOf, CORRUPTIONS } from './claims/corruptions';
import { HELD_OUT } from './claims/held-out';
import { TUNING } from './claims/tuning';
import type { Half, Wordings } from './claims/wording';

interface Outcome extends Claim {
  template: string;
  rejected: boolean;
  problems: string[];
}

const HALVES: Record<string, Half> = { tuning: TUNING, 'held-out': HELD_OUT };
/** Keeps the commonest kind of finding from outweighing the others. */
const FINDINGS_PER_TEMPLATE_AND_CASE = 3;
const MISSES_PER_TEMPLATE = 4;

function outcomesOf(cases: Case[], wordings: Wordings, language: Language): Outcome[] {
  const random = new Random(1);
  return wordings.templates.flatMap((template) =>
    cases.flatMap(({ findings, evidence }) =>
      findings
        .map((finding) => claimsOf(template, finding, findings, wordings, language, random))
        .filter(({ length }) => length)
        .slice(0, FINDINGS_PER_TEMPLATE_AND_CASE)
        .flat()
        .map((claim) => {
          const { verification, problems = [] } = check(
            { kind: 'claim', text: claim.text, cites: claim.cites },
            { evidence: evidence[language], actions: [] },
            language,
          );
          return { ...claim, template: template[1], rejected: verification !== 'verified', problems };
        }),
    ),
  );
}

const percentRejected = (outcomes: Outcome[]): number | null =>
  outcomes.length
    ? Math.round((1000 * outcomes.filter(({ rejected }) => rejected).length) / outcomes.length) / 10
    : null;

function totals(outcomes: Outcome[]): Record<string, number | null> {
  const honest = outcomes.filter(({ corruption }) => !corruption);
  const corrupted = outcomes.filter(({ corruption }) => corruption);
  return {
    'templates used': new Set(outcomes.map(({ template }) => template)).size,
    true: honest.length,
    'rejected %': percentRejected(honest),
    corrupted: corrupted.length,
    'caught %': percentRejected(corrupted),
  };
}

const caughtByKind = (outcomes: Outcome[]): Record<string, number | null> =>
  Object.fromEntries(
    CORRUPTIONS.map((kind) => [kind, percentRejected(outcomes.filter(({ corruption }) => corruption === kind))]),
  );

function printMisses(outcomes: Outcome[]): void {
  const misses = outcomes.filter(({ corruption, rejected }) => rejected === !corruption);
  for (const template of new Set(misses.map((miss) => miss.template))) {
    const own = misses.filter((miss) => miss.template === template);
    console.log(`\n${template} (${own.length} missed)`);
    const oneOfEachKind = [...new Map(own.map((miss) => [miss.corruption, miss])).values()];
    for (const { corruption, text, cites, problems } of oneOfEachKind.slice(0, MISSES_PER_TEMPLATE)) {
      console.log(`  ${corruption ?? 'true'}: ${text} [${cites.join(', ')}] ${problems.join(' ')}`);
    }
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { half: { type: 'string' }, misses: { type: 'boolean' } },
});
const halves = Object.entries(HALVES).filter(([name]) => !values.half || name === values.half);
if (!positionals[0] || !halves.length) throw new Error('Usage: claims FOLDER [--half tuning|held-out] [--misses]');
if (values.misses && !values.half) throw new Error('--misses shows wordings, so name the half with --half.');

void readCases(positionals[0]).then((cases) => {
  if (!cases.length) throw new Error(`${positionals[0]} holds no set of faults with a truth.json.`);
  const runs = halves.flatMap(([name, half]) =>
    (['en', 'zh'] as const).map(
      (language) => [`${name}, ${language}`, outcomesOf(cases, half[language], language)] as const,
    ),
  );
  if (values.misses) printMisses(runs.flatMap(([, outcomes]) => outcomes));
  console.log(`${cases.length} cases`);
  console.table(Object.fromEntries(runs.map(([name, outcomes]) => [name, totals(outcomes)])));
  console.log('Caught, % by kind of corruption');
  console.table(Object.fromEntries(runs.map(([name, outcomes]) => [name, caughtByKind(outcomes)])));
});
