import { wordsFrom } from '../../words/phrase';

/** The sentences about an alert's own expression. */
export const say = wordsFrom({
  'term.above': { en: 'above', zh: '高于' },
  'term.at_least': { en: 'at or above', zh: '不低于' },
  'term.below': { en: 'below', zh: '低于' },
  'term.at_most': { en: 'at or below', zh: '不高于' },
  'term.equal': { en: 'equal to', zh: '等于' },
  'term.different': { en: 'different from', zh: '不等于' },
  'term.quoted': { en: '{expression}', zh: '{expression}' },
  'term.percentile': { en: 'The p{percentile} of {histogram}', zh: '{histogram} 的 p{percentile}' },
  'term.on_metric': { en: "The alert's expression on {metric}", zh: '告警中关于 {metric} 的一项' },
  'term.unnamed': { en: "The alert's expression", zh: '告警中的一项' },
  'term.expanded': {
    en: 'With recording rules expanded, that is {expression}.',
    zh: '展开记录规则后为 {expression}。',
  },
  'term.computed_limit': { en: '{expression} ({value})', zh: '{expression} ({value})' },
  'term.compared': { en: 'been {relation} {limit}', zh: '{relation} {limit}' },
  'term.held': { en: 'held', zh: '成立' },
  'term.series': { en: ', for {labels}', zh: '，序列为 {labels}' },
  'alert.crossed': { en: '{what} has {state} since {since}{series}.', zh: '{what}自 {since} 起{state}{series}。' },
  'alert.crossed_earlier': {
    en: '{what} has {state} since before {since}{series}.',
    zh: '{what}自 {since} 之前起{state}{series}。',
  },
  'alert.usual': { en: 'Before that it was about {usual}.', zh: '此前约为 {usual}。' },
  'alert.ended': { en: 'That lasted until {until}, and it is now {now}.', zh: '该状态持续到 {until}，目前为 {now}。' },
  'alert.steady': { en: 'It is now {now}, and steady.', zh: '目前为 {now}，走势平稳。' },
  'alert.rising': { en: 'It is now {now}, and rising.', zh: '目前为 {now}，仍在上升。' },
  'alert.falling': { en: 'It is now {now}, and falling.', zh: '目前为 {now}，正在下降。' },
  'alert.more_series': { en: 'The same goes for {count} more series.', zh: '另有 {count} 条序列同样如此。' },
  'alert.unmet': {
    en: '{what} was never {relation} {limit} in this period. It is now {now}.',
    zh: '{what}在此期间从未{relation} {limit}，目前为 {now}。',
  },
});
