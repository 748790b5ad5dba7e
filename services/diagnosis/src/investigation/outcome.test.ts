import { failureOf } from './outcome';

it('blames the model, and not a missing source, when it failed before asking for any tool', () => {
  const model = { kind: 'model', status: 'failed', error: 'The model answered 500.' };
  expect(failureOf([{ kind: 'discovery', status: 'ok' }, model])).toEqual({
    kind: 'broken',
    message: 'No data source was read. The model answered 500.',
  });
  expect(failureOf([{ kind: 'discovery', status: 'empty' }, model])).toMatchObject({ kind: 'no_source' });
});
