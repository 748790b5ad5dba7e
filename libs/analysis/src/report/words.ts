import { wordsFrom } from '../words/phrase';

/** The sentences that tie a cause to the alert. */
export const say = wordsFrom({
  'reason.no_mechanism': { en: 'The mechanism behind it was not found.', zh: '未能找到其背后的机制。' },
  'reason.assumed': {
    en: 'It is assumed that {client} depends on {server}: no metric or trace shows it.',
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
    en: '{name} {title}, but the trouble in {cause} accounts for that.',
    zh: '{name} {title}，但这可以由 {cause} 的异常来解释。',
  },
  'advice.network': {
    en: 'Check the network between {client} and {name} for delay or loss, and whether requests queue before {name} takes them.',
    zh: '检查 {client} 与 {name} 之间的网络是否有延迟或丢包，以及请求在被 {name} 处理前是否排队。',
  },
  'requests.to': { en: 'requests to {name}', zh: '发往 {name} 的请求' },
  'requests.from': { en: 'calls from {client} to {name}', zh: '{client} 对 {name} 的调用' },
  'requests.replica': { en: '{name} (replica {replica})', zh: '{name}（副本 {replica}）' },
  'requests.up_to': { en: 'up to {value}', zh: '多达 {value}' },
  'requests.statistic': { en: '{value} ({statistic})', zh: '{value}（{statistic}）' },
  'requests.fail': {
    en: '{now} of the {requests} fail, against {usual} before',
    zh: '{requests}有 {now} 失败，此前为 {usual}',
  },
  'requests.failed': {
    en: '{now} of the {requests} failed, against {usual} before',
    zh: '{requests}曾有 {now} 失败，此前为 {usual}',
  },
  'requests.take': { en: '{requests} take {now}, against {usual} before', zh: '{requests}耗时 {now}，此前为 {usual}' },
  'requests.took': {
    en: '{requests} took {now}, against {usual} before',
    zh: '{requests}曾耗时 {now}，此前为 {usual}',
  },
  'requests.since': { en: 'Since {since}, {clause}.', zh: '自 {since} 起，{clause}。' },
  'requests.between': { en: 'From {since} to {until}, {clause}.', zh: '{since} 至 {until}，{clause}。' },
  'impact.result': { en: 'As a result, {clause}.', zh: '因此，{clause}。' },
  'impact.so': { en: 'As a result, {sentence}', zh: '因此，{sentence}' },
  'impact.meanwhile': { en: 'Meanwhile, {clause}.', zh: '与此同时，{clause}。' },
  'impact.state': { en: '{name} {title}', zh: '{name} {title}' },
  'impact.affects': { en: 'That affects {names:and}.', zh: '受影响的有 {names}。' },
  'impact.affects_too': { en: 'It also affects {names:and}.', zh: '受影响的还有 {names}。' },
  'normal.errors': {
    en: 'At most {value} of the requests to {name} failed.',
    zh: '发往 {name} 的请求最多有 {value} 失败。',
  },
  'normal.no_errors': { en: 'No request to {name} failed.', zh: '发往 {name} 的请求没有失败。' },
  'normal.latency': { en: 'Requests to {name} took at most {value}.', zh: '发往 {name} 的请求耗时最多 {value}。' },
  'normal.others': { en: 'No fault was found in {names:and}.', zh: '未在 {names} 中发现故障。' },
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
    en: 'The change to {name} at {time} brought new pods, and they fare worse than the old.',
    zh: '{name} 在 {time} 的变更带来了新 Pod，其表现比旧 Pod 差。',
  },
  'reason.changed': { en: '{name} was changed at {time}.', zh: '{name} 在 {time} 发生过变更。' },
  'reason.logs': { en: '{name} has begun to log "{line}".', zh: '{name} 开始输出日志“{line}”。' },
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
