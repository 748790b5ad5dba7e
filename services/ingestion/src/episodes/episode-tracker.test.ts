import fc from 'fast-check';
import { EpisodeTracker } from './episode-tracker';

const NOW = Date.UTC(2026, 0, 2);
const minute = (count) => Date.UTC(2026, 0, 1) + count * 60_000;
const base = { fingerprint: 'f', labels: { alertname: 'A' }, annotations: {}, context: {}, source: 'test' };

/** Episode `n` fires at minute 10n, and ends five minutes later. */
const firing = (n, stableStart) => ({ ...base, status: 'firing', startsAt: minute(10 * n), endsAt: null, stableStart });
const resolved = (n, stableStart) => ({
  ...base,
  status: 'resolved',
  startsAt: stableStart ? minute(10 * n) : null,
  endsAt: minute(10 * n + 5),
  stableStart,
});

function after(incomingAlerts, tracker = new EpisodeTracker(NOW)) {
  for (const incoming of incomingAlerts) tracker.apply(incoming);
  return tracker.episodesOf('f');
}

/** Whole episodes and maybe a live one, each delivered at least once, in any order. */
const deliveries = (stableStart) =>
  fc.tuple(fc.integer({ min: 1, max: 4 }), fc.boolean()).chain(([ended, live]) => {
    const history = Array.from({ length: ended }, (_, n) => [firing(n, stableStart), resolved(n, stableStart)]).flat();
    const twice = [...history, ...(live ? [firing(ended, stableStart)] : [])].flatMap((each) => [each, each]);
    return fc.record({
      ended: fc.constant(ended),
      live: fc.constant(live),
      incomingAlerts: fc.shuffledSubarray(twice, { minLength: twice.length }),
    });
  });

it('comes to the same episodes whatever the order and the repeats', () => {
  const holds = ({ ended, live, incomingAlerts }) => {
    const whole = Array.from({ length: ended }, (_, n) => ['resolved', minute(10 * n), minute(10 * n + 5)]);
    const episodes = after(incomingAlerts).map(({ state, startsAt, endsAt }) => [state, startsAt, endsAt]);
    expect(episodes.reverse()).toEqual([...whole, ...(live ? [['firing', minute(10 * ended), null]] : [])]);
  };
  fc.assert(fc.property(deliveries(true), holds), { seed: 1, numRuns: 500 });
});

it('leaves an alert of events firing only if its latest event is a firing', () => {
  const holds = ({ ended, live, incomingAlerts }) => {
    const episodes = after(incomingAlerts);
    expect(episodes.filter(({ state }) => state === 'firing')).toHaveLength(+live);
    expect(episodes.length).toBeLessThanOrEqual(ended + +live);
  };
  fc.assert(fc.property(deliveries(false), holds), { seed: 1, numRuns: 2000 });
});

it('takes a firing with no time, after a resolution, as a new episode', () => {
  const [on, off] = ['firing', 'resolved'].map((status) => ({
    ...base,
    status,
    startsAt: null,
    endsAt: null,
    stableStart: false,
  }));
  expect(after([on, on, off, off, on]).map(({ state }) => state)).toEqual(['firing', 'resolved']);
});

it('believes a firing that comes long after the resolution of the same start', () => {
  const [episode] = after([firing(0, true), resolved(0, true)]);
  const later = new EpisodeTracker(NOW + 20 * 60_000);
  later.remember(episode);
  expect(after([firing(0, true)], later)).toMatchObject([{ state: 'firing', endsAt: null }]);
});

describe("a sender's clock", () => {
  const SECOND = 1000;
  /** Each step is `[status, start, end]`, in seconds from now, and arrives ten seconds after the last. */
  function statesAfter(stableStart, steps) {
    let episodes = [];
    for (const [index, [status, start = null, end = null]] of steps.entries()) {
      const tracker = new EpisodeTracker(NOW + index * 10 * SECOND);
      for (const episode of episodes.toReversed()) tracker.remember(episode);
      const [startsAt, endsAt] = [start, end].map((seconds) => (seconds === null ? null : NOW + seconds * SECOND));
      episodes = after([{ ...base, status, startsAt, endsAt, stableStart: stableStart && start !== null }], tracker);
    }
    return episodes.map(({ state }) => state).join();
  }

  describe.each([true, false])('with a stable start: %s', (stableStart) => {
    it.each([
      ['no time', []],
      ['its start', [300]],
      ['the right end', [300, 9]],
      ['an end ahead too', [300, 310]],
      ['only the right end', [null, 9]],
    ])('hears the right time after a firing dated ahead, resolved with %s', (_name, times) => {
      const steps = [
        ['firing', 300],
        ['resolved', ...times],
      ];
      expect(statesAfter(stableStart, [...steps, ['firing', 300]])).toBe('resolved');
      expect(statesAfter(stableStart, [...steps, ['firing', 19]])).toBe('firing,resolved');
    });

    it('counts each firing once, however wrong the clock and whatever is sent twice', () => {
      const holds = (skew, endless, twice, count) => {
        const steps = [];
        const send = (step) => steps.push(step, ...(twice ? [step] : []));
        for (let episode = 0; episode < count; episode++) {
          const start = skew + steps.length * 10;
          send(['firing', start]);
          send(['resolved', stableStart ? start : null, endless ? null : skew + steps.length * 10]);
        }
        send(['firing', skew + steps.length * 10]);
        expect(statesAfter(stableStart, steps)).toBe(`firing${',resolved'.repeat(count)}`);
      };
      const skews = fc.integer({ min: -7200, max: 7200 });
      fc.assert(fc.property(skews, fc.boolean(), fc.boolean(), fc.integer({ min: 1, max: 3 }), holds), {
        seed: 1,
        numRuns: 500,
      });
    });
  });

  it.each([
    [
      'earlier',
      [
        ['firing', -600],
        ['firing', -620],
        ['resolved', -620, 0],
      ],
      'resolved',
    ],
    [
      'much earlier',
      [
        ['firing', -600],
        ['firing', -1200],
        ['resolved', -1200, 0],
      ],
      'resolved',
    ],
    [
      'later',
      [
        ['firing', -600],
        ['firing', -580],
        ['resolved', -580, 0],
        ['firing', -580],
      ],
      'resolved',
    ],
    [
      'later, and back',
      [
        ['firing', -600],
        ['firing', -300],
        ['resolved', -600, 0],
      ],
      'resolved,stale',
    ],
    [
      'to its end',
      [
        ['firing', -600],
        ['resolved', 0, 0],
      ],
      'resolved',
    ],
    [
      'only as it resolves',
      [
        ['firing', -600],
        ['resolved', -100, 0],
      ],
      'resolved,resolved',
    ],
  ])('ends an alert whose start moves %s', (_name, steps, states) => expect(statesAfter(true, steps)).toBe(states));
});
