import { abridge, withoutFrames } from '@inquest/catalogue';
import type { Description } from '../anomaly';
import { directionOf, type ShareChange } from '../events/shares';
import type { Lines } from './lines';
import { patternOf } from './templates';
import type { LogRecord } from '../events/records';
import { nameOf } from '../wording';
import { amount, moment, type Worded } from '../words/phrase';
import { say } from './words';

export const exampleOf = ({ message }: LogRecord): string => abridge(withoutFrames(message, true), 400);
const examplesOf = ({ latest }: Lines): string[] => latest.map(exampleOf);

/** A template that is only a place in the code tells a reader nothing, so its latest line stands for it. */
function quoted({ template, latest }: Lines): string {
  const line = template.words.length === 1 ? latest.at(-1)?.message : undefined;
  return abridge(line ? withoutFrames(line).replace(/\s+/g, ' ') : patternOf(template), 160);
}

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
