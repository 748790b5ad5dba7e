import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withoutCitations } from '@inquest/client';
import { stacks } from './stacks';

const RECORDINGS = join(__dirname, '../lab/recordings');
/** Their reports, up to the sources, are kept in `__snapshots__`. After a change of words, run with `-u` and read the difference. */
const GOLDEN = {
  parcels: ['table-lock.BackendErrors', 'memory-leak.HeapLarge', 'healthy.question'],
  tickets: ['bad-release.EdgeErrorRate'],
};

const reports = mkdtempSync(join(tmpdir(), 'reports-'));
afterAll(() => rmSync(reports, { recursive: true }));

it.each(readdirSync(RECORDINGS))(
  'explains each fault that the lab recorded in %s, and names no cause in its healthy periods',
  async (name) => {
    const outcomes = await stacks.score(join(RECORDINGS, name), { only: '', conditions: false, reports });
    expect(new Set(outcomes.map(({ grade }) => grade))).toContain('quiet');
    expect(outcomes.length).toBeGreaterThan(25);
    expect(outcomes.filter(({ grade }) => grade !== 'explained' && grade !== 'quiet')).toEqual([]);
    for (const id of GOLDEN[name] ?? []) {
      const [report] = readFileSync(join(reports, name, `${id}.md`), 'utf8').split('## Sources');
      expect(withoutCitations(report)).toMatchSnapshot(id);
    }
  },
  400_000,
);
