import { formatValue } from '@inquest/analysis/units';
import type { Language, SeriesDigest } from '@inquest/contracts';

const WORDS = {
  en: {
    value: 'The value',
    stayed: (what: string, value: string) => `${what} was ${value}`,
    went: (what: string, from: string, to: string) => `${what} went from ${from} to ${to}`,
    peak: (value: string) => `, with a peak of ${value}`,
    all: (count: number, span: string) => `Its ${count} series ended ${span}.`,
    span: (low: string, high: string) => (low === high ? `at ${low}` : `between ${low} and ${high}`),
    most: (labels: string) => ` The one that moved most, ${labels},`,
    end: '.',
  },
  zh: {
    value: '数值',
    stayed: (what: string, value: string) => `${what}为 ${value}`,
    went: (what: string, from: string, to: string) => `${what}从 ${from} 变为 ${to}`,
    peak: (value: string) => `，最高达 ${value}`,
    all: (count: number, span: string) => `${count} 条序列的最新值为 ${span}。`,
    span: (low: string, high: string) => (low === high ? low : `${low} 至 ${high}`),
    most: (labels: string) => `变化最大的（${labels}）`,
    end: '。',
  },
};

/** What a query's series did, in a sentence or two. */
export function seriesSummary({ count, lowestEnd, highestEnd, movedMost }: SeriesDigest, language: Language): string {
  const words = WORDS[language];
  const first = formatValue(movedMost.first);
  const highest = formatValue(movedMost.highest);
  const last = formatValue(movedMost.last);
  const peak = highest === first || highest === last ? '' : words.peak(highest);
  const course = (what: string): string =>
    (first === last ? words.stayed(what, last) : words.went(what, first, last)) + peak + words.end;
  if (count === 1) return course(words.value);
  const overall = words.all(count, words.span(formatValue(lowestEnd), formatValue(highestEnd)));
  const labels = Object.entries(movedMost.labels).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const hasMoved = first !== last || peak !== '';
  return hasMoved && labels.length ? overall + course(words.most(labels.join(', '))) : overall;
}
