import { SIMULATED_FAULTS, simulateIncident } from '@inquest/testing';
import fc from 'fast-check';
import { analyze } from './analyze';
import type { AnalysisInput, Telemetry } from './telemetry';

const RUNS = { seed: 20, numRuns: 5 };

const incidents = fc
  .record({
    seed: fc.nat(),
    fault: fc.constantFrom(...SIMULATED_FAULTS),
    dialect: fc.constantFrom('levels', 'counters'),
    signals: fc.constantFrom(['metrics', 'calls'] as const, ['metrics', 'spans', 'logs'] as const),
  })
  .map(({ signals, ...scenario }) => {
    const size = { services: 5, before: 180, after: 60, requestsPerSecond: 2 };
    return simulateIncident({ ...scenario, ...size, signals: [...signals], distractions: true }).input;
  });

/** Suspects of no weight may tie, and a tie is settled by name. */
function ranking(input: AnalysisInput) {
  const { verdict, suspects } = analyze(input);
  return [
    verdict,
    ...suspects.filter(({ confidence }) => confidence >= 0.05).map(({ name, fault }) => `${name} ${fault}`),
  ];
}

function leavesTheRankingAlone(change: (telemetry: Telemetry, input: AnalysisInput) => Telemetry[]) {
  fc.assert(
    fc.property(fc.noShrink(incidents), (input) => {
      expect(ranking({ ...input, telemetry: change(input.telemetry[0]!, input) })).toEqual(ranking(input));
    }),
    RUNS,
  );
}

function shuffled<Item>(items: Item[] = []) {
  const keyed = items.map((item, index) => ({ item, key: Math.imul(index + 1, 0x9e3779b1) }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

describe('the ranking does not depend on', () => {
  it('the names of services', () => {
    const TREE = /\b(ash|birch|cedar|elm|fir|oak|pine|yew)(\d+)/g;
    const rename = <Value>(value: Value): Value =>
      JSON.parse(JSON.stringify(value).replace(TREE, (_, tree, number) => `app${9 - number}${tree}`));
    fc.assert(
      fc.property(fc.noShrink(incidents), (input) => {
        expect(ranking(rename(input))).toEqual(rename(ranking(input)));
      }),
      RUNS,
    );
  });

  it('the order of series, spans, lines and calls', () => {
    leavesTheRankingAlone(({ metrics, spans, logs, calls, changes }) => [
      {
        metrics: shuffled(metrics),
        spans: shuffled(spans),
        logs: shuffled(logs),
        calls: shuffled(calls),
        changes: shuffled(changes),
      },
    ]);
  });

  it('units', () => {
    const conversions = [
      ['duration_milliseconds', 'duration_seconds', 1e-3],
      ['duration_seconds_sum', 'duration_milliseconds_sum', 1e3],
      ['duration_seconds_count', 'duration_milliseconds_count', 1],
      ['_bytes', '_mebibytes', 2 ** -20],
      ['_cores', '_millicores', 1e3],
      ['_entries', '_dozens', 1 / 12],
    ] as const;
    leavesTheRankingAlone((telemetry) => {
      const metrics = telemetry.metrics!.map((series) => {
        const [from, to, factor] = conversions.find(([from]) => series.name.includes(from)) ?? ['', '', 1];
        return { ...series, name: series.name.replace(from, to), values: series.values.map((value) => value * factor) };
      });
      return [{ ...telemetry, metrics }];
    });
  });

  it('the time of day', () => {
    fc.assert(
      fc.property(fc.noShrink(incidents), fc.integer({ min: -1e11, max: 1e11 }), (input, by) => {
        const { metrics, spans, logs, changes, calls } = input.telemetry[0]!;
        const moved = {
          calls,
          metrics: metrics!.map((series) => ({ ...series, times: series.times.map((time) => time + by) })),
          spans: spans!.map((span) => ({ ...span, start: span.start + by })),
          logs: logs!.map((record) => ({ ...record, time: record.time + by })),
          changes: changes!.map((change) => ({
            ...change,
            time: new Date(Date.parse(change.time) + by).toISOString(),
          })),
        };
        expect(ranking({ ...input, noticedAt: input.noticedAt + by, telemetry: [moved] })).toEqual(ranking(input));
      }),
      RUNS,
    );
  });

  it('quiet services', () => {
    leavesTheRankingAlone((telemetry) => {
      const quiet = telemetry.metrics!.slice(0, 60).map(({ name, times }, index) => ({
        name,
        labels: { service: `quiet-${index % 7}` },
        times,
        values: times.map(() => index),
      }));
      return [{ ...telemetry, metrics: [...quiet, ...telemetry.metrics!] }];
    });
  });

  it('the same data arriving twice', () => {
    leavesTheRankingAlone((telemetry) => [telemetry, telemetry]);
  });
});
