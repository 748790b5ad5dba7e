import { SharedReads } from './shared-reads';

const NOW = 1_767_268_800_000;
const minutesAgo = (minutes) => NOW / 1000 - 60 * minutes;
let shared, asked;
beforeEach(() => {
  jest.useFakeTimers({ now: NOW });
  shared = new SharedReads();
  asked = 0;
});
afterEach(() => jest.useRealTimers());

const answer = async () => ({ data: [++asked] });
const begun = (ms, owner = 'a', signal = undefined) => shared.of(owner, NOW + ms, signal);
const read = async (reads, want = {}, work = answer) => (await reads.one({ key: 'up', ...want }, work)).data[0];

it('shares an answer, in flight and after, with those that had begun before it was asked for', async () => {
  expect(await Promise.all([read(begun(-5)), read(begun(-1))])).toEqual([1, 1]);
  jest.advanceTimersByTime(1000);
  expect(await read(begun(-2))).toBe(1);
  expect(await read(begun(500))).toBe(2);
});

it('shares nothing between owners', async () => {
  const want = { lasting: true };
  expect(await Promise.all([read(begun(-1, 'a'), want), read(begun(-1, 'b'), want)])).toEqual([1, 2]);
});

it('asks once more for all who came too late for a request in flight', async () => {
  let finish;
  const first = read(begun(-1), {}, () => new Promise((resolve) => (finish = () => resolve(answer()))));
  jest.advanceTimersByTime(100);
  const late = [10, 20, 30].map((ms) => read(begun(ms)));
  finish();
  expect(await Promise.all([first, ...late])).toEqual([1, 2, 2, 2]);
});

it('shares settled history with later diagnoses, as far as it covers what they need', async () => {
  const span = (from, to) => ({ needs: { start: minutesAgo(from), end: minutesAgo(to) } });
  await read(begun(-1), span(70, 1));
  jest.advanceTimersByTime(1000);
  expect(await read(begun(500), span(60, 10))).toBe(1);
  expect(await read(begun(500), span(60, 2))).toBe(2);
  expect(await read(begun(500), span(80, 10))).toBe(3);
});

it('keeps neither a failure nor a partial answer', async () => {
  await expect(read(begun(-1), {}, () => Promise.reject(new Error('down')))).rejects.toThrow('down');
  await read(begun(-1), {}, async () => ({ ...(await answer()), isPartial: true }));
  await jest.advanceTimersByTimeAsync(1);
  expect(await read(begun(-1))).toBe(2);
});

it('asks again when the call that was asking gives up', async () => {
  const leader = new AbortController();
  const hang = () => new Promise((_resolve, reject) => leader.signal.addEventListener('abort', reject));
  const first = read(begun(-1, 'a', leader.signal), {}, hang).catch(() => 'gave up');
  const second = read(begun(-1));
  leader.abort();
  expect(await Promise.all([first, second])).toEqual(['gave up', 1]);
});
