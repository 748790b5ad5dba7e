import { seriesSummary } from './series-summary';

const digest = (count, lowestEnd, [first, highest, last], labels = {}) => ({
  count,
  lowestEnd,
  highestEnd: last,
  movedMost: { labels, first, highest, last },
});
const PODS = digest(2, 2, [3, 4100, 900], { pod: 'b' });

it.each([
  [digest(1, 7, [7, 7, 7]), 'The value was 7.'],
  [digest(1, 900, [3, 4100, 900]), 'The value went from 3 to 900, with a peak of 4,100.'],
  [
    PODS,
    'Its 2 series ended between 2 and 900. The one that moved most, pod="b", went from 3 to 900, with a peak of 4,100.',
  ],
  [digest(2, 1, [1, 1, 1], { pod: 'a' }), 'Its 2 series ended at 1.'],
])('puts %j into words', (series, words) => expect(seriesSummary(series, 'en')).toBe(words));

it('speaks Chinese', () => {
  expect(seriesSummary(PODS, 'zh')).toBe(
    '2 条序列的最新值为 2 至 900。变化最大的（pod="b"）从 3 变为 900，最高达 4,100。',
  );
});
