import { type Scenario, SIMULATED_FAULTS, simulateIncident } from '@inquest/testing';
import type { Outcome } from './outcome';
import { answerTo } from './snapshots';

const SEEDS = 10;

const SYSTEMS: Record<string, Partial<Scenario>> = {
  'metrics, traces and logs': { signals: ['metrics', 'spans', 'logs'], dialect: 'counters', before: 240 },
  'traces only': { signals: ['spans'], before: 240 },
  'OpenTelemetry counters': { dialect: 'counters' },
  'mesh levels, 1 min step': { step: 60, before: 900 },
  'mesh levels, no graph': { signals: ['metrics'] },
};

export function simulatedOutcomes(): Outcome[] {
  return Object.entries(SYSTEMS).flatMap(([condition, system]) => {
    // The only trace of an early return is a missing log line, so that fault needs logs.
    const faults = SIMULATED_FAULTS.filter((fault) => fault !== 'early-return' || system.signals?.includes('logs'));
    return [...faults, null, null].flatMap((fault, kind) =>
      Array.from({ length: SEEDS }, (_, run) => {
        const seed = 100_000 + kind * SEEDS + run;
        const incident = simulateIncident({ seed, fault, distractions: true, ...system });
        return { set: 'simulated', condition, id: String(seed), ...answerTo(incident) };
      }),
    );
  });
}
