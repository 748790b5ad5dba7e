import { Http } from '@inquest/egress';
import { PrometheusApi } from './api';

afterEach(() => jest.useRealTimers());

it('asks once for rules and metadata that hang, and gives them up long before a query', async () => {
  jest.useFakeTimers();
  const hang = jest.fn((_url, { signal }) => new Promise((_, reject) => signal.addEventListener('abort', reject)));
  const api = new PrometheusApi(new Http('http://prometheus', hang, [], { timeoutMs: 30_000 }), '');
  const [aids, query] = [jest.fn(), jest.fn()];
  void Promise.all([api.rules(), api.types(), api.types()]).then(aids);
  void api.instant('up', 0).catch(query);

  await jest.advanceTimersByTimeAsync(5000);

  expect(aids).toHaveBeenCalledWith([[], new Map(), new Map()]);
  expect(query).not.toHaveBeenCalled();
  expect(hang).toHaveBeenCalledTimes(3);
  expect(api.gaps.map(({ en }) => en)).toEqual([
    'The metrics were read without /rules: prometheus did not answer within 5 s.',
    'The metrics were read without /metadata: prometheus did not answer within 5 s.',
  ]);
});
