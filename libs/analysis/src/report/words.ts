import { wordsFrom } from '../words/phrase';

/** The sentences that tie a cause to the alert. */
export const say = wordsFrom({
  'reason.no_mechanism': { en: 'The mechanism behind that was not found.', zh: '未能找到其背后的机制。' },
  'reason.reach': { en: 'That accounts for the trouble in {victims}.', zh: '这可以解释 {victims} 的异常。' },
  'reason.assumed': {
    en: 'That {client} depends on {server} is assumed, since no metric or trace says so.',
    zh: '{client} 依赖 {server} 是推测的，没有指标或链路可以证实。',
  },
  'reason.after_change': {
    en: 'It began after a restart or release at {time}.',
    zh: '异常开始于 {time} 的一次重启或发布之后。',
  },
  'victim.slow': {
    en: '{name} is slow, but the trouble in {cause} accounts for that.',
    zh: '{name} 变慢，但这可以由 {cause} 的异常来解释。',
  },
  'victim.failing': {
    en: '{name} is failing, but the trouble in {cause} accounts for that.',
    zh: '{name} 出错，但这可以由 {cause} 的异常来解释。',
  },
  'victim.echo': {
    en: '{name}: {title}, but the trouble in {cause} accounts for that.',
    zh: '{name}：{title}，但这可以由 {cause} 的异常来解释。',
  },
  'gap.unconfirmed': {
    en: 'The trouble was not confirmed: in this window, neither the alert nor the requests of {name} show anything unusual.',
    zh: '未能确认存在异常：在此时间范围内，告警和 {name} 的请求都没有显示异常。',
  },
});
