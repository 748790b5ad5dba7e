import { wordsFrom } from '../words/phrase';

/** The sentences that tie a cause to the alert. */
export const say = wordsFrom({
  'reason.no_mechanism': { en: 'The mechanism behind that was not found.', zh: '未能找到其背后的机制。' },
  'reason.reach': { en: 'That accounts for the trouble in {victims}.', zh: '这可以解释 {victims} 的异常。' },
  'reason.explains': {
    en: 'That accounts for the alert on {name}: {title}.',
    zh: '这可以解释 {name} 的告警：{title}。',
  },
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
  'reason.separate': {
    en: 'Nothing that was read links it to what was reported, so it may be a separate problem.',
    zh: '已读取的数据无法将它与所报告的问题联系起来，它可能是另一个问题。',
  },
  'reason.only_changed': {
    en: '{name} was changed at {time}, close to the time in question, though its own signals show nothing.',
    zh: '{name} 于 {time} 发生变更，接近所询问的时间，但其自身的信号没有异常。',
  },
  'reason.worse_pods': {
    en: 'Its change at {time} brought new pods, and they fare worse than the old.',
    zh: '它在 {time} 的变更带来了新 Pod，其表现比旧 Pod 差。',
  },
  'reason.changed': { en: 'It was changed at {time}.', zh: '它在 {time} 发生过变更。' },
  'reason.logs': { en: 'It has begun to log "{line}".', zh: '它开始输出日志“{line}”。' },
  'reason.would_reach': { en: 'That would account for the trouble in {victims}.', zh: '这可以解释 {victims} 的异常。' },
  'victim.slow_above': {
    en: '{name} is slow, but the trouble in {cause}, {link}, accounts for that.',
    zh: '{name} 变慢，但这可以由{link} {cause} 的异常来解释。',
  },
  'victim.failing_above': {
    en: '{name} is failing, but the trouble in {cause}, {link}, accounts for that.',
    zh: '{name} 出错，但这可以由{link} {cause} 的异常来解释。',
  },
  'victim.known_link': { en: 'which it depends on', zh: '它所依赖的' },
  'victim.likely_link': { en: 'which it seems to depend on', zh: '它可能依赖的' },
  'victim.innocent_release': {
    en: '{name} was changed at {time}, but its signals show far less than those of {cause}.',
    zh: '{name} 于 {time} 发生过变更，但其信号的异常远弱于 {cause}。',
  },
  'gap.metrics': { en: 'metrics', zh: '指标' },
  'gap.spans': { en: 'traces', zh: '链路' },
  'gap.logs': { en: 'logs', zh: '日志' },
  'gap.truncated': {
    en: 'Only part of the {signal} was returned, so what is missing from them proves nothing.',
    zh: '只返回了部分{signal}，因此其中缺失的内容不能作为依据。',
  },
  'gap.nothing': { en: 'There were no metrics, traces or logs to analyse.', zh: '没有可供分析的指标、链路或日志。' },
  'gap.uncovered': {
    en: 'The metrics do not cover the time in question, {time}: they run from {first} to {last}.',
    zh: '指标没有覆盖所询问的时间（{time}），其范围是 {first} 至 {last}。',
  },
  'gap.unseen': {
    en: 'No metric, trace or log that was searched is about {name}.',
    zh: '所分析的指标、链路和日志都不涉及 {name}。',
  },
});
