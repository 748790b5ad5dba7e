import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '@inquest/testing';

it('loses and repeats nothing while replicas are killed and stalled, Redis is wiped and Postgres crashes', () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(ROOT, 'dist/bench/faults.js'), 'short'], {
    encoding: 'utf8',
    timeout: 480_000,
  });
  expect({ status, said: status === 0 ? '' : stderr + stdout }).toEqual({ status: 0, said: '' });
  expect(stdout).toMatch(/succeeded\D+[1-9]/);
}, 500_000);
