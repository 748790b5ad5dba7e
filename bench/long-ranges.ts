/** Asks about the whole day of a lab recording, cut off after each of its faults, and grades the cause against the fault at the time that was found. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startInquest } from '@inquest/testing';
import { replay } from './accuracy/replay';
import { diagnose } from './accuracy/stacks';
import type { Case } from './lab/case';
import { grade } from './lab/grade';

const DAY_MS = 86_400_000;
/** The range ends at one fault in so many, since ranges that end close together hold the same worst trouble. */
const EVERY = 3;

async function main(folder = 'bench/lab/recordings/parcels'): Promise<void> {
  const cases = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8')) as Case[];
  const faults = cases
    .filter(({ names, faultStart }) => names.length > 0 && faultStart)
    .sort((a, b) => Date.parse(b.diagnosedAt) - Date.parse(a.diagnosedAt));
  const query = cases.find((each) => each.query)?.query;
  const [source, inquest] = await Promise.all([replay(folder), startInquest()]);
  try {
    for (const { diagnosedAt } of faults.filter((_, index) => index % EVERY === 0)) {
      await source.rewindTo(diagnosedAt);
      const from = new Date(Date.parse(diagnosedAt) - DAY_MS).toISOString();
      const prometheus = { kind: 'prometheus', url: source.url };
      const diagnostic = await diagnose(inquest.client, prometheus, { query, from, to: diagnosedAt });
      const found = Date.parse(diagnostic.trouble?.to ?? diagnosedAt);
      const fault = faults.find(({ faultStart }) => Date.parse(faultStart ?? '') < found);
      const outcome = diagnostic.trouble && fault ? [fault.id, grade(fault, diagnostic)] : ['no trouble found'];
      console.log([diagnosedAt, ...outcome, diagnostic.headline].join('  '));
    }
  } finally {
    await Promise.all([inquest.stop(), source.stop()]);
  }
}

void main(process.argv[2]);
