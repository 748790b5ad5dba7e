import fc from 'fast-check';
import { joinRuns, runsOf } from './past-alerts';

it('finds each firing to the sample, wherever the samples were cut into two replies', () => {
  const period = fc.record({ pause: fc.integer({ min: 3, max: 200 }), samples: fc.integer({ min: 6, max: 40 }) });
  fc.assert(
    fc.property(
      fc.constantFrom(1, 15, 60),
      fc.array(period, { minLength: 1, maxLength: 8 }),
      fc.nat(),
      (interval, periods, place) => {
        const times = [];
        const expected = periods.map(({ pause, samples }) => {
          const first = (times.at(-1) ?? 0) / 1000 + (pause + 1) * interval;
          for (let nth = 0; nth < samples; nth++) times.push((first + nth * interval) * 1000);
          return [first, times.at(-1) / 1000];
        });
        const cut = place % times.length;
        const parts = [times.slice(cut), times.slice(0, cut)].flatMap((some) => runsOf({ labels: {}, times: some }));
        expect(joinRuns(parts).map(({ first, last }) => [first, last])).toEqual(expected);
      },
    ),
    { seed: 7, numRuns: 500 },
  );
});
