import { wordsFrom } from '../words/phrase';

/** The sentences of the checks that serve every technology. */
export const say = wordsFrom({
  'signal.rose': {
    en: '{name}: {what} rose from {usual} to {now} at {since}.',
    zh: '{name}：{what}于 {since} 从 {usual} 升至 {now}。',
  },
  'signal.fell': {
    en: '{name}: {what} fell from {usual} to {now} at {since}.',
    zh: '{name}：{what}于 {since} 从 {usual} 降至 {now}。',
  },
  'signal.is': { en: '{name}: {what} is {now}.', zh: '{name}：{what}为 {now}。' },
  'signal.changed': { en: '{name}: {what} changed at {since}.', zh: '{name}：{what}于 {since} 发生变化。' },
  'replicas.some': {
    en: 'That is on {which}.',
    zh: '出问题的副本：{which}。',
  },
  'replicas.one': { en: '{name} (replica {which})', zh: '{name}（副本 {which}）' },
  'replicas.several': { en: '{name} (replicas {which})', zh: '{name}（副本 {which}）' },
  'replicas.lost': { en: 'has lost {count} of its {all} replicas', zh: '的 {all} 个副本中有 {count} 个失效' },
  'replicas.all': { en: 'Each of its {all} replicas is affected.', zh: '涉及其全部 {all} 个副本。' },
  'replicas.title': { en: '{title} on {count} of {all} replicas', zh: '的 {all} 个副本中有 {count} 个{title}' },
  'surge.title': { en: 'is under a surge of traffic', zh: '流量激增' },
  'surge.reason': {
    en: 'Requests to {name} rose from {usual} to {now} at {since}.',
    zh: '{name} 的请求量于 {since} 从 {usual} 升至 {now}。',
  },
  'surge.advice': {
    en: 'Find where the extra requests to {name} come from. Limit them, or add capacity.',
    zh: '查明 {name} 的额外请求来自何处，对其限流或扩容。',
  },
  'repeats.title': { en: 'is making far more calls for each request', zh: '每个请求发出的调用剧增' },
  'repeats.reason': {
    en: 'Calls from {name} to {callee} rose from {usual} to {now} at {since}, with no more traffic. Retries or a loop do that.',
    zh: '流量没有增加，{name} 对 {callee} 的调用量却于 {since} 从 {usual} 升至 {now}，疑似重试或循环。',
  },
  'repeats.advice': {
    en: 'Look for retries, or a call inside a loop, in {name}.',
    zh: '检查 {name} 中是否有重试，或循环内的调用。',
  },
  'route.title': { en: 'cannot reach {service}', zh: '无法访问 {service}' },
  'route.reason': {
    en: 'Since {since}, {name} fails the requests for its upstream {service}, while {service} is up and gets {now}, against {usual} before. A wrong address or port in its configuration does that, and so does the network.',
    zh: '自 {since} 起，{name} 发往上游 {service} 的请求都失败了，而 {service} 运行正常，收到的请求为 {now}，此前为 {usual}。配置中的地址或端口错误，或网络问题，都会造成这种情况。',
  },
  'route.advice': {
    en: 'Compare the upstream addresses of {name} with where {service} listens, and see what was changed at {since}.',
    zh: '对比 {name} 的上游地址与 {service} 实际监听的地址，并查看 {since} 有什么变更。',
  },
  'route.victim': {
    en: '{service} is up and well. The requests do not get to it.',
    zh: '{service} 运行正常，只是请求没有到达。',
  },
  'silent.title': { en: 'is not responding', zh: '无响应' },
  'silent.reason': {
    en: 'Since {since}, even its exporter gets no answer in time, as if {name} were frozen or down.',
    zh: '自 {since} 起，连它的 exporter 也无法及时得到响应，{name} 疑似卡死或宕机。',
  },
  'silent.advice': { en: 'Check whether {name} and its host are running.', zh: '检查 {name} 及其主机是否在运行。' },
  'unexamined.silent': {
    en: '{name} was not examined: its exporter does not answer.',
    zh: '未能检查 {name}：它的 exporter 没有响应。',
  },
  'unexamined.unread': {
    en: '{technology} was not examined: its metrics exist, and were not read whole.',
    zh: '未能检查 {technology}：它有指标，但没有被完整读取。',
  },
});
