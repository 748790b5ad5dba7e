/** Asks about ranges of two hours that hold many of a lab recording's faults, and grades each cause against the fault at the time that was found. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startInquest } from '@inquest/testing';
import { replay } from './accuracy/replay';
import { diagnose } from './accuracy/stacks';
import type { Case } from './lab/case';
import { grade, tally, type Grade } from './lab/grade';

const RANGE_MS = 2 * 3_600_000;
/** Each range starts this long before a different fault, so that it leaves out the earlier faults. */
const LEAD_MS = 20_000;

async function main(folder = 'bench/lab/recordings/parcels'): Promise<void> {
  const cases = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8')) as Case[];
  const query = cases.find((each) => each.query)?.query;
  const faults = cases
    .flatMap((each) => (each.faultStart && each.names.length ? [{ ...each, start: Date.parse(each.faultStart) }] : []))
    .sort((a, b) => a.start - b.start);
  const grades: Grade[] = [];
  const [source, inquest] = await Promise.all([replay(folder), startInquest()]);
  try {
    for (const start of new Set(faults.map((fault) => fault.start))) {
      const from = new Date(start - LEAD_MS).toISOString();
      const to = new Date(start + RANGE_MS).toISOString();
      const diagnostic = await diagnose(inquest.client, { kind: 'prometheus', url: source.url }, { query, from, to });
      const { trouble, headline } = diagnostic;
      const fault = trouble && faults.find(({ diagnosedAt }) => Date.parse(diagnosedAt) > Date.parse(trouble.from));
      const outcome = fault ? grade(fault, diagnostic) : 'inconclusive';
      grades.push(outcome);
      console.log([from, trouble?.from, trouble?.to, fault?.id ?? 'no trouble found', outcome, headline].join('  '));
    }
    console.log(tally(grades));
  } finally {
    await Promise.all([inquest.stop(), source.stop()]);
  }
}

void main(process.argv[2]);
