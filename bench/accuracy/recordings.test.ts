import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { stacks } from './stacks';

const RECORDINGS = join(__dirname, '../lab/recordings');

it.each(readdirSync(RECORDINGS))(
  'explains each fault that the lab recorded in %s, and names no cause in its healthy spells',
  async (name) => {
    const outcomes = await stacks.score(join(RECORDINGS, name), { only: '', conditions: false });
    expect(new Set(outcomes.map(({ grade }) => grade))).toContain('quiet');
    expect(outcomes.length).toBeGreaterThan(25);
    expect(outcomes.filter(({ grade }) => grade !== 'explained' && grade !== 'quiet')).toEqual([]);
  },
  400_000,
);
