import type { Description } from '../anomaly';
import { directionOf, type ShareChange } from '../events/shares';
import type { Lines } from './anomalies';
import { patternOf } from './templates';
import { nameOf, shorten } from '../wording';
import { amount, moment, type Worded } from '../words/phrase';
import { say } from './words';

const examplesOf = ({ latest }: Lines): string[] => latest.map(({ message }) => shorten(message, 400));
const quoted = ({ template }: Lines): string => shorten(patternOf(template), 160);

function frequency({ operation, template }: Lines, { before, after }: ShareChange): Worded {
  return say(operation ? 'log.in_spans' : template.level === 'error' ? 'log.count' : 'log.share', {
    operation: operation?.name,
    hits: after.hits,
    all: after.trials,
    hitsBefore: before.hits,
    allBefore: before.trials,
    shareBefore: amount(before.share, 'ratio'),
  });
}

export function describeLines(lines: Lines, change: ShareChange): Description {
  const { entity, template, source } = lines;
  const direction = directionOf(change);
  const text = say(`log.${direction}`, {
    name: nameOf(entity),
    sort: say(template.level === 'error' ? 'log.error' : 'log.line'),
    pattern: quoted(lines),
    since: moment(change.onset),
    frequency: frequency(lines, change),
  });
  return { kind: 'log', text, direction, examples: examplesOf(lines), count: change.after.hits, source };
}

export function describePresence(lines: Lines, first: number): Description {
  const { entity, hits, source } = lines;
  const count = hits.reduce((sum, value) => sum + value, 0);
  const text = say('log.present', { name: nameOf(entity), pattern: quoted(lines), count, since: moment(first) });
  return { kind: 'log', text, examples: examplesOf(lines), count, source };
}
