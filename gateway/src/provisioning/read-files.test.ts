import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { parseFile } from './parse-file';
import { readProvisioning } from './read-files';

const model = (extra = '') => `models:\n  - name: main\n    baseUrl: http://model.example.com\n    model: m\n${extra}`;

async function readFolder(files) {
  const folder = mkdtempSync(join(tmpdir(), 'inquest-provisioning-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return readProvisioning(folder, {}).finally(() => rmSync(folder, { recursive: true }));
}

it.each([
  ['    contextTokens: many\n', /^a\.yaml:5: models\[0\]\.contextTokens: .*expected number/],
  ['    apikey: x\n', /^a\.yaml:5: models\[0\]\.apikey: there is no such field; there are .*apiKey/],
  ['    apiKey: ${MISSING}\n', /^a\.yaml:5: models\[0\]\.apiKey: the environment variable MISSING is not set$/],
  ['    apiKey: ${KEY:-x}\n', /^a\.yaml:5: models\[0\]\.apiKey: write a variable as/],
  [
    '    credentials:\n      basic: { username: a, password: b, realm: c }\n',
    /^a\.yaml:6: models\[0\]\.credentials\.basic\.realm: /,
  ],
  ['    model: again\n', /^a\.yaml:5: this is not valid YAML \(duplicate key\)$/],
  ['    apiKey: !hunter2\n', /^a\.yaml:5: this is not valid YAML \(tag resolve failed\)$/],
  ['    extraBody: &loop { a: *loop }\n', /^a\.yaml:1: an alias/],
  ['---\nagents:\n  - instructions: x\n', /^a\.yaml:7: agents\[0\]\.name: /],
  [
    'connections:\n  - { name: c, kind: mcp, tools: [{ name: t, access: read }] }\n',
    /^a\.yaml:6: connections\[0\]\.tools\[0\]\.digest: /,
  ],
])('names the file, line and field of %j', (extra, fault) => {
  expect(parseFile('a.yaml', model(extra), {}).faults).toEqual([expect.stringMatching(fault)]);
});

it('takes a variable as text, whatever it holds', () => {
  const text = 'agents: [{ name: a, instructions: "$${KEPT} $1 ${VALUE}" }]';
  fc.assert(
    fc.property(fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('a\nb: c', '${VALUE}', '$&')), (VALUE) => {
      expect(parseFile('a.yaml', text, { VALUE }).entries[0].fields.instructions).toBe(`\${KEPT} $1 ${VALUE}`);
    }),
    { seed: 1 },
  );
});

it('answers any text with entries or located faults', () => {
  const shaped = fc.dictionary(fc.constantFrom('models', 'agents', 'incidentRules', 'workspace'), fc.jsonValue());
  fc.assert(
    fc.property(
      fc.oneof(
        fc.string(),
        shaped.map((value) => stringify(value)),
      ),
      (text) => {
        for (const fault of parseFile('a.yaml', text, {}).faults) expect(fault).toMatch(/^a\.yaml:\d+: /);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

it('orders entries by what they may name, across files as people save them', async () => {
  const entries = await readFolder({
    'a.YML':
      '\uFEFFagents:\r\n  - { name: old, absent: true }\r\n  - name: new\r\n  -\r\nincidentRules: { hourlyCap: 5 }\r\n',
    'b.yaml': model('  - { name: gone, absent: true }\n'),
    'c.yaml': '# nothing yet\n',
    '.b.yaml': 'not: read',
  });
  expect(entries.map(({ section, fields }) => fields.name ?? section)).toEqual([
    'main',
    'new',
    'incidentRules',
    'old',
    'gone',
  ]);
});

it('refuses a name that is given twice, and a file that is not UTF-8', async () => {
  await expect(readFolder({ 'a.yaml': model(), 'b.yaml': model() })).rejects.toThrow(
    /b\.yaml:2: models\[0\]: this is also given at .*a\.yaml:2/,
  );
  await expect(readFolder({ 'a.yaml': Buffer.from(model(), 'utf16le') })).rejects.toThrow('save this file as UTF-8');
});
