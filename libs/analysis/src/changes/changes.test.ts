import { failingService } from '@inquest/testing';
import { analyze } from '../analyze';

const { ONSET, at, step, signal, labelsOf, serving, input } = failingService;

const iso = (second) => new Date(at(second)).toISOString();
const DAY_OLD = at(-86_400) / 1000;
const started = (service, second) =>
  signal('process', 'started', labelsOf(service), step(DAY_OLD, at(second - 3) / 1000, second));
const versions = (service, second) => [
  signal('process', 'version', { ...labelsOf(service), version: '1.4' }, step(1, undefined, second)),
  signal('process', 'version', { ...labelsOf(service), version: '1.5' }, step(undefined, 1, second)),
];

const DB = { job: 'orders-db', instance: 'db:9187' };
const setting = (name, curve) => ({ ...signal('postgres', 'setting', DB, curve), name: `pg_settings_${name}` });
const postgres = (share) => [signal('postgres', 'up', DB, 1), signal('postgres', 'connections', DB, share)];
const FULL = postgres(step(0.2, 1));

it('lists restarts and new versions, guilty or not, each with its finding', () => {
  const mailer = [...serving('mailer', 0), started('mailer', -900)];
  const { suspects, changes, findings } = analyze(
    input({ metrics: [...mailer, started('payment', ONSET), ...versions('payment', ONSET)] }),
  );
  expect(suspects[0]).toMatchObject({ name: 'payment', fault: 'release' });
  expect(changes).toEqual([
    { time: iso(-903), service: 'mailer', kind: 'restart', description: 'mailer-1:8080' },
    { time: iso(ONSET), service: 'payment', kind: 'version', description: '1.4 → 1.5' },
  ]);
  expect(findings).toContainEqual(expect.objectContaining({ code: 'change.restart', since: iso(-903) }));
});

it('takes a replica that joins the others for no restart, and one that replaces another for one', () => {
  const replica = (pod, curve) => signal('process', 'started', { ...labelsOf('payment'), pod }, curve);
  const young = replica('payment-b', step(undefined, at(-600) / 1000, -600));
  const changesWith = (old) => analyze(input({ metrics: [replica('payment-a', old), young] })).changes;
  expect(changesWith(DAY_OLD)).toEqual([]);
  expect(changesWith(step(DAY_OLD, undefined, -580))).toMatchObject([{ kind: 'restart', description: 'payment-b' }]);
});

it('blames a setting for the mechanism that it brings about', () => {
  const { suspects, changes } = analyze(input({ metrics: [...FULL, setting('max_connections', step(100, 20))] }));
  expect(suspects[0].cause).toBe('postgres.connections');
  expect(suspects[0].title.en).toMatch(/, since max_connections was changed$/);
  expect(suspects[0].advice[0].text.en).toContain('back to 100');
  expect(changes).toMatchObject([{ service: 'orders-db', kind: 'setting', description: 'max_connections: 100 → 20' }]);
});

it.each([
  ['work_mem_bytes', 4 * 2 ** 20, 64 * 2 ** 10, '4 MiB → 64 KiB'],
  ['work_mem_bytes', 2 ** 30, 2 ** 30 + 1024, '1073741824 → 1073742848'],
  ['statement_timeout_seconds', 30, 0.5, '30 s → 500 ms'],
])('gives the change of %s from %d to %d as %s', (name, before, after, shown) => {
  const { changes } = analyze(input({ metrics: [...FULL, setting(name, step(before, after))] }));
  expect(changes[0].description).toBe(`${name}: ${shown}`);
});

it.each([
  ['is another', setting('work_mem_bytes', step(4096, 8192))],
  ['was raised', setting('max_connections', step(100, 200))],
  ['was changed after the trouble began', setting('max_connections', step(100, 90, ONSET + 60))],
])('gives a setting as a mere fact beside the cause if it %s', (_name, changed) => {
  const { suspects, findings } = analyze(input({ metrics: [...FULL, changed] }));
  expect(suspects[0].title.en).not.toContain('changed');
  expect(suspects[0].findingIds).toContain(findings.find(({ code }) => code === 'change.setting').id);
});

it('does not blame a store that is well for a changed setting, nor list a value that never rests', () => {
  const metrics = [...postgres(0.2), setting('max_connections', step(100, 90)), setting('clock', (second) => second)];
  const { suspects, changes } = analyze(input({ metrics }));
  expect(suspects.map(({ name }) => name)).toEqual(['payment']);
  expect(changes.map(({ description }) => description)).toEqual(['max_connections: 100 → 90']);
});

it("gives the commits of a deployment whose new version the metrics blame, and not another service's", () => {
  const deployment = (service) => ({
    time: iso(ONSET - 200),
    service,
    kind: 'deployment',
    description: '',
    commits: {
      total: 1,
      items: [{ sha: 'a'.repeat(40), title: `Break ${service}`, author: 'dev', link: 'https://git.example.com/a' }],
    },
  });
  const { suspects, findings } = analyze(
    input({ metrics: versions('payment', ONSET), changes: ['mailer', 'payment'].map(deployment) }),
  );
  const commits = findings.filter(({ code }) => code === 'change.commit');
  expect(commits).toMatchObject([
    { text: { en: 'payment: commit aaaaaaa by dev, "Break payment".' }, link: 'https://git.example.com/a' },
  ]);
  expect(suspects[0].findingIds).toContain(commits[0].id);
});
