import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeSnapshot } from '@inquest/snapshot';
import { simulateIncident } from '@inquest/testing';

const MAIN = join(__dirname, '../../../dist/infra/src/cli/main.js');
const inquest = (...args: string[]) => spawnSync(process.execPath, [MAIN, 'analyze', ...args], { encoding: 'utf8' });
const folder = mkdtempSync(join(tmpdir(), 'inquest-analyze-'));
const zip = join(folder, 'incident.zip');
const { input, culprit } = simulateIncident({
  seed: 5,
  fault: 'errors',
  services: 5,
  before: 240,
  signals: ['metrics', 'logs', 'calls'],
});

beforeAll(() => {
  for (const record of input.telemetry[0]!.logs!) record.message += ' \u001b[2J';
  writeFileSync(zip, writeSnapshot(input));
});
afterAll(() => rmSync(folder, { recursive: true }));

it('prints the analysis as JSON', () => {
  expect(JSON.parse(inquest(zip, '--json').stdout)).toMatchObject({
    verdict: 'root_cause',
    suspects: { 0: { kind: 'service', name: culprit } },
  });
});

it('prints a report in either language, without the control characters of the logs that it quotes', () => {
  const { stdout } = inquest(zip);
  expect(stdout).toMatch(new RegExp(`^${culprit} is failing .*\\n.+\\nNext: `));
  expect(stdout).toContain('by the store  [2J');
  expect(inquest(zip, '--language', 'zh').stdout).toContain(`${culprit} 出现错误`);
});

it('names what is wrong with the arguments or the files, and fails', () => {
  writeFileSync(join(folder, 'alert.json'), '{\n"labels": {},,\n}');
  expect(inquest()).toMatchObject({ status: 2, stderr: expect.stringContaining('Usage: inquest analyze') });
  expect(inquest(folder)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('alert.json: not valid JSON on line 2'),
  });
});

it.each(['en', 'zh'])('tells the sample incident in %s as the golden file has it', (language) => {
  const sample = join(__dirname, '../../../services/diagnosis/src/snapshots/sample-incident.zip');
  expect(inquest(sample, '--language', language).stdout).toMatchSnapshot();
});

// Recorded from the demo's shop, which had run for under a minute.
it('opens with the error that a failing service logs, the route that it breaks, and a step', () => {
  const { stdout } = inquest(join(__dirname, 'fixtures/refused-connection.zip'));
  expect(stdout.split('\n').slice(0, 3)).toEqual([
    'payment cannot connect to its database (high confidence)',
    expect.stringMatching(/"query failed: the database refused the connection".* 57\.3% of the requests to \/buy/),
    expect.stringMatching(/^Next: Check that its database is running/),
  ]);
});
