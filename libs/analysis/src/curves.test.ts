import { streakNear } from './curves';

const runOf = (times) => streakNear({ times, values: times.map((time) => Number(time > 120)) }, 130, Boolean);

it('keeps a run whole after a short seam between the coarse step and the fine one', () => {
  expect(runOf([0, 30, 60, 90, 95, 105, 115, 125, 135, 145])).toMatchObject({ since: 125, until: 145 });
});

it('ends a run at a missing sample of the fine step', () => {
  expect(runOf([0, 30, 60, 90, 95, 105, 115, 125, 135, 155])).toMatchObject({ since: 125, until: 135 });
});
