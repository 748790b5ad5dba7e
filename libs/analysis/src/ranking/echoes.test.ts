import { explains } from './echoes';

const entity = { kind: 'database', name: 'orders-db', labels: {} };
const down = { entity, check: 'down', timing: 1 };
const locks = (timing) => ({ entity, check: 'contention', timing });

it("takes a store's outage for an echo of its locks, unless those are an earlier incident's", () => {
  expect(explains(locks(1), down, {})).toBe(true);
  expect(explains(locks(0.5), down, {})).toBe(false);
});
