import fc from 'fast-check';
import { chooseRuns } from './choose-runs';

let serial = 0;
const runs = (count, workspaceId, priority, admitted = false) =>
  Array.from({ length: count }, () => ({ id: String(++serial).padStart(6, '0'), workspaceId, priority, admitted }));

it('gives workspaces turns, however many runs one has waiting', () => {
  const chosen = chooseRuns([...runs(100, 'storm', 'normal'), ...runs(2, 'quiet', 'normal')], 8);
  expect(chosen.map((run) => run.workspaceId)).toEqual(['storm', 'quiet', 'storm', 'quiet', 'storm', 'storm']);
});

it('keeps a slot for a person during a storm of critical runs', () => {
  const admitted = chooseRuns(runs(100, 'a', 'critical'), 10).map((run) => ({ ...run, admitted: true }));
  const [byHand] = runs(1, 'a', 'manual');
  expect(chooseRuns([...admitted, ...runs(50, 'a', 'critical'), byHand], 10)).toEqual([byHand]);
});

it('starts a critical run before older ordinary ones', () => {
  const waiting = [...runs(5, 'a', 'normal'), ...runs(1, 'a', 'critical')];
  expect(chooseRuns(waiting, 1)).toEqual([waiting[5]]);
});

it("gives a freed slot to a quiet workspace's ordinary run before another's critical storm", () => {
  const [quiet] = runs(1, 'quiet', 'normal');
  expect(chooseRuns([...runs(8, 'storm', 'critical', true), ...runs(20, 'storm', 'critical'), quiet], 10)).toEqual([
    quiet,
  ]);
});

it('never overfills, never leaves a person waiting beside a free slot, and needs no second pass', () => {
  const run = fc.record({
    id: fc.uuid(),
    workspaceId: fc.constantFrom('a', 'b', 'c'),
    priority: fc.constantFrom('manual', 'critical', 'normal'),
    admitted: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(run, { maxLength: 40 }), fc.integer({ min: 1, max: 30 }), (all, slots) => {
      const chosen = chooseRuns(all, slots);
      const free = Math.max(0, slots - all.filter((item) => item.admitted).length);
      const after = all.map((item) => ({ ...item, admitted: item.admitted || chosen.includes(item) }));
      expect(chosen.length).toBeLessThanOrEqual(free);
      expect(chosen.some((item) => item.admitted)).toBe(false);
      if (chosen.length < free)
        expect(after.filter((item) => !item.admitted && item.priority === 'manual')).toEqual([]);
      expect(chooseRuns(after, slots)).toEqual([]);
    }),
    { seed: 1 },
  );
});

it("starts two of a backtest's runs at a time, and none while its workspace has live work or another's waits", () => {
  const past = runs(5, 'a', 'backtest');
  expect(chooseRuns([...past, ...runs(1, 'b', 'normal', true)], 20)).toEqual(past.slice(0, 2));
  expect(chooseRuns([...past, ...runs(1, 'a', 'normal', true)], 20)).toEqual([]);
  const waiting = runs(1, 'b', 'normal');
  expect(chooseRuns([...past, ...waiting], 20)).toEqual(waiting);
});
