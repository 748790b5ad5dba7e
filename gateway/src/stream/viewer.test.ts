import { Writable } from 'node:stream';
import fc from 'fast-check';
import type { Frame } from './ordering';
import { COMMENT_MS, MAX_QUEUED_BYTES, STALL_MS, Viewer } from './viewer';

const frame = (sequence: number | null, padding = 0, endsRun = false): Frame => ({
  sequence,
  text: `${sequence} `.padEnd(padding),
  endsRun,
});
const range = (from: number, to: number) =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);
const settle = () => new Promise(setImmediate);

/** A reader that takes nothing while it is paused. */
function reader() {
  const state = { got: [] as string[], paused: false, resume: (): void => undefined };
  const out = new Writable({
    write(chunk, _encoding, done) {
      state.got.push(String(chunk).trim());
      if (!state.paused) return done();
      state.resume = () => ((state.resume = () => undefined), done());
    },
  });
  return Object.assign(state, { out });
}

const step = fc.oneof(
  fc.record({ do: fc.constant('commit'), count: fc.integer({ min: 1, max: 5 }), published: fc.boolean() }),
  fc.record({ do: fc.constant('deliver'), pick: fc.nat(), keep: fc.boolean() }),
  fc.record({ do: fc.constant('answer'), fails: fc.boolean() }),
  fc.record({ do: fc.constantFrom('compare', 'pause', 'resume', 'delta') }),
);

it('delivers each event once and in order, whatever is lost, repeated, delayed or slow', async () => {
  const property = fc.asyncProperty(
    fc.nat(5),
    fc.nat(5),
    fc.array(step, { maxLength: 60, size: 'max' }),
    async (after, ahead, steps) => {
      let committed = after + ahead;
      const [inRedis, reads]: [Frame[][], ((fails: boolean) => void)[]] = [[], []];
      const big = (sequence: number) => frame(sequence, 100_000);
      const sink = reader();
      const viewer = new Viewer(sink.out, after, (sequence) => {
        const page = range(sequence + 1, Math.min(committed, sequence + 4)).map(big);
        return new Promise((resolve, reject) =>
          reads.push((fails) => (fails ? reject(new Error('away')) : resolve(page))),
        );
      });
      const resume = () => ((sink.paused = false), sink.resume());
      const received = () => sink.got.filter((text) => text !== 'null').map(Number);

      for (const action of steps) {
        if (action.do === 'commit') {
          const frames = range(committed + 1, (committed += action.count)).map(big);
          if (action.published) inRedis.push(frames);
        } else if (action.do === 'deliver' && inRedis.length) {
          const at = action.pick % inRedis.length;
          viewer.receive(action.keep ? inRedis[at]! : inRedis.splice(at, 1)[0]!);
        } else if (action.do === 'answer') reads.shift()?.(action.fails);
        else if (action.do === 'compare') viewer.compare({ lastSequence: committed, settled: false });
        else if (action.do === 'delta') viewer.receive([frame(null)]);
        else if (action.do === 'pause') sink.paused = true;
        else if (action.do === 'resume') resume();
        await settle();
        expect(sink.out.writableLength).toBeLessThanOrEqual(MAX_QUEUED_BYTES + 100_000);
        expect(sink.out.writableEnded).toBe(false);
      }
      resume();
      for (let round = 0; round < 500 && !sink.out.writableFinished; round++) {
        viewer.compare({ lastSequence: committed, settled: true });
        reads.shift()?.(false);
        await settle();
      }
      expect(received()).toEqual(range(after + 1, committed));
      expect(sink.out.writableFinished).toBe(true);
    },
  );
  await fc.assert(property, { seed: 7400, numRuns: 150 });
});

it('is not ended by a counter that was read before the next run began', () => {
  const { out } = reader();
  const viewer = new Viewer(out, 3, async () => []);
  viewer.receive([frame(4)]);
  viewer.compare({ lastSequence: 3, settled: true });
  expect(out.writableEnded).toBe(false);
});

it('passes deltas only in their place: not across a gap, and not after the end of their run', () => {
  const { out, got } = reader();
  new Viewer(out, 0, async () => []).receive([
    frame(1),
    frame(null),
    frame(3),
    frame(null),
    frame(2),
    frame(3, 0, true),
    frame(null),
  ]);
  expect(got).toEqual(['1', 'null', '2', '3']);
});

it('sends a comment on a quiet stream', () => {
  const { out, got } = reader();
  const viewer = new Viewer(out, 0, async () => []);
  for (const ms of [0, COMMENT_MS, COMMENT_MS + 1000]) viewer.keepAlive(Date.now() + ms);
  expect(got).toEqual([':']);
});

it('drops a reader that stays full', () => {
  const sink = Object.assign(reader(), { paused: true });
  const viewer = new Viewer(sink.out, 0, async () => []);
  viewer.receive(range(1, 100).map((sequence) => frame(sequence, 100_000)));
  viewer.keepAlive(Date.now());
  expect(sink.out.destroyed).toBe(false);
  viewer.keepAlive(Date.now() + STALL_MS);
  expect(sink.out.destroyed).toBe(true);
});
