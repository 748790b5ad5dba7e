import type { LocalText } from '@inquest/contracts';
import type { Description } from '../anomaly';
import type { ShareChange } from '../events/shares';
import type { Lines } from '../logs/anomalies';
import { patternOf } from '../logs/templates';
import { formatValue } from '../units';
import { clock, nameOf, shorten } from './wording';

const EXAMPLE_LENGTH = 400;

function frequency({ operation, template, partial }: Lines, { before, after }: ShareChange): LocalText {
  if (operation) {
    return {
      en: `in ${after.hits} of ${after.trials} ${operation.name} spans, against ${before.hits} of ${before.trials} before`,
      zh: `${after.trials} 个 ${operation.name} span 中有 ${after.hits} 个输出，此前 ${before.trials} 个中有 ${before.hits} 个`,
    };
  }
  if (template.level === 'error') {
    return {
      en: `${partial ? 'at least ' : ''}${after.hits} lines, against ${before.hits} in all the time before`,
      zh: `${partial ? '至少 ' : ''}${after.hits} 行，此前总共 ${before.hits} 行`,
    };
  }
  return {
    en: `${after.hits} of its ${after.trials} lines, against ${formatValue(before.share, 'ratio')} before`,
    zh: `${after.trials} 行日志中有 ${after.hits} 行，此前占 ${formatValue(before.share, 'ratio')}`,
  };
}

const CHANGES = {
  new: { en: 'is new', zh: '首次出现' },
  gone: { en: 'has stopped', zh: '不再出现' },
  up: { en: 'has surged', zh: '明显增多' },
  down: { en: 'has become rarer', zh: '明显减少' },
};

export function describeLines(lines: Lines, change: ShareChange): Description {
  const { entity, template, source, latest } = lines;
  const { before, after } = change;
  const direction = !before.hits ? 'new' : !after.hits ? 'gone' : after.share > before.share ? 'up' : 'down';
  const pattern = shorten(patternOf(template), 160);
  const [since, often, what] = [clock(change.onset), frequency(lines, change), CHANGES[direction]];
  const text = {
    en: `${nameOf(entity)}: the ${template.level === 'error' ? 'error' : 'log line'} "${pattern}" ${what.en} since ${since}: ${often.en}.`,
    zh: `${nameOf(entity)}：${template.level === 'error' ? '错误日志' : '日志'}“${pattern}”自 ${since} 起${what.zh}：${often.zh}。`,
  };
  const examples = latest.map(({ message }) => shorten(message, EXAMPLE_LENGTH));
  return { kind: 'log', text, direction, examples, count: after.hits, source };
}
