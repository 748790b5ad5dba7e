import { parser } from '@prometheus-io/lezer-promql';
import { metricsIn, TECHNOLOGIES, technologyOfMetric } from './index';

const placeholders = (text) => [...new Set(text.match(/(?<=\{)[\w.]+(?=\})/g))].sort();

function syntaxErrors(query) {
  const errors = [];
  parser.parse(query).iterate({ enter: (node) => void (node.type.isError && errors.push(query.slice(node.from))) });
  return errors;
}

it('gives each technology an id of its own', () => {
  const ids = TECHNOLOGIES.map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)]);
});

describe.each(TECHNOLOGIES)('$id', ({ id, recognisedBy, signals, causes }) => {
  it('owns the metrics that it is recognised by, and those that its queries start from', () => {
    const read = Object.values(signals).map(({ query }) => metricsIn(query));
    const own = [...recognisedBy, ...read.map(([first]) => first)];
    expect(own.filter((metric) => technologyOfMetric(metric)?.id !== id)).toEqual([]);
    // A query may join another technology's metric, such as a limit.
    expect(read.flat().filter((metric) => !technologyOfMetric(metric))).toEqual([]);
  });

  it('has queries that parse, with the scope in every selector', () => {
    for (const { query } of Object.values(signals)) {
      const unquoted = query.replace(/"[^"]*"/g, '""');
      expect(unquoted.match(/\{[^}]*\}/g).filter((selector) => !selector.endsWith('$where}'))).toEqual([]);
      for (const where of ['', 'cluster="east"']) {
        const filled = query.replaceAll('$by', 'job,instance').replaceAll('$where', where).replaceAll('$window', '1m');
        expect(syntaxErrors(filled)).toEqual([]);
      }
    }
  });

  it('refers only to signals that it has, and starts its codes with its id', () => {
    const divisors = Object.values(signals).flatMap(({ per }) => per ?? []);
    const tested = causes.flatMap(({ when, unless = [] }) => [...when, ...unless].map(({ signal }) => signal));
    expect([...divisors, ...tested].filter((signal) => !signals[signal])).toEqual([]);
    expect(causes.map(({ code }) => code).filter((code) => !code.startsWith(`${id}.`))).toEqual([]);
  });

  it('says the same things in both languages, and only what it has read', () => {
    for (const { when, title, sentence, advice } of causes) {
      const read = when.flatMap(({ signal }) => [signal, `${signal}.usual`]);
      const known = ['name', 'since', ...read, ...(signals[when[0].signal].by ?? [])];
      for (const { en, zh } of [title, sentence, advice]) {
        expect(placeholders(zh)).toEqual(placeholders(en));
        expect(known).toEqual(expect.arrayContaining(placeholders(en)));
      }
    }
  });
});
