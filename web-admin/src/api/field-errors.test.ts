import { invalidInput, operations } from '@inquest/contracts';
import fc from 'fast-check';
import { serverText } from '../i18n/server-text';
import { inputFor } from './field-errors';

it.each([
  ['rules[1].match[2]', 'rules.1.match'],
  ['credentials.bearerToken', 'token'],
  ['credentials.aws.region', 'cloud.region'],
  ['credentials.headers["X Y"]', 'headers'],
  ['rules[3].name', undefined],
  ['', undefined],
])('puts an error about "%s" beside %s', (field, input) => {
  expect(inputFor(field, ['rules.0.name', 'rules.1.match', 'token', 'cloud.region', 'headers'])).toBe(input);
});

it('words whatever the validator says of a form as a sentence, in English and in Chinese', () => {
  const forms = ['mergeIncidents', 'createRole', 'createKey', 'startDiagnostic', 'createModel', 'createAlertSource'];
  const values = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(undefined, '', 'x'.repeat(9000), [], -1, 0.5));
  fc.assert(
    fc.property(fc.constantFrom(...forms), values, (name, value) => {
      const { input } = operations[name];
      const { error } = input.safeParse(Object.fromEntries(Object.keys(input.shape).map((field) => [field, value])));
      for (const { message } of error ? invalidInput(error).details.errors : []) {
        expect(serverText(message, 'en')).toMatch(/^This (?!.*expected).*\.$/);
        expect(serverText(message, 'zh')).toMatch(/^\p{Script=Han}.*。$/u);
      }
    }),
    { seed: 3, numRuns: 300 },
  );
});

it('translates a refusal sentence by sentence, and keeps one that it does not know', () => {
  expect(serverText('prom:9090 answered 401. The credentials are missing or wrong. Ask Ada.', 'zh')).toBe(
    'prom:9090 返回了 401。凭据缺失或有误。Ask Ada.',
  );
});
