import { digestOf } from './series-digest';

it('gives the range of the ends, and the series that moved most by the labels that set it apart', () => {
  const pod = (name, values) => ({ labels: { job: 'shop', pod: name }, values });
  expect(digestOf([pod('a', [1, 2]), pod('b', [3, 4100, 900, NaN]), pod('c', [NaN])])).toEqual({
    count: 2,
    lowestEnd: 2,
    highestEnd: 900,
    movedMost: { labels: { pod: 'b' }, first: 3, highest: 4100, last: 900 },
  });
  expect(digestOf([])).toBeUndefined();
});
