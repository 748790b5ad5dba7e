import { explains } from './echoes';

const entity = { kind: 'database', name: 'orders-db', labels: {} };
const down = { entity, check: 'down', timing: 1 };
const locks = (timing) => ({ entity, check: 'contention', timing });

const above = (check, relation) =>
  explains(
    locks(1),
    { entity: { name: 'above' }, check, timing: 1 },
    { isBelow: true, confined: [false, false], isBusy: [false, false], ...relation },
  );

it('takes a service that stops answering for an echo of what is beneath it, but never a proxy', () => {
  expect(above('down', { layers: ['store', 'service'] })).toBe(true);
  expect(above('down', { layers: ['store', 'proxy'] })).toBe(false);
});

it.each(['store', 'cache', 'queue'])(
  'takes a full pool for an echo of a %s, unless the service is known to use another store',
  (layer) => {
    expect(above('limit', { layers: [layer, 'service'] })).toBe(true);
    expect(above('limit', { layers: [layer, 'service'], usesAnotherStore: true })).toBe(false);
  },
);

it("takes a store's outage for an echo of its locks, unless those are an earlier incident's", () => {
  expect(explains(locks(1), down, {})).toBe(true);
  expect(explains(locks(0.5), down, {})).toBe(false);
});
