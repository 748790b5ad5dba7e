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
    en: 'Affected: {count} of its {all} replicas, {which}.',
    zh: '涉及其 {all} 个副本中的 {count} 个：{which}。',
  },
  'replicas.all': { en: 'Each of its {all} replicas is affected.', zh: '涉及其全部 {all} 个副本。' },
  'replicas.title': { en: '{title} ({count} of {all} replicas)', zh: '{title}（{all} 个副本中的 {count} 个）' },
  'surge.title': { en: 'a surge of traffic', zh: '流量激增' },
  'surge.reason': {
    en: '{name} gets a surge of traffic: its requests rose from {usual} to {now} at {since}.',
    zh: '{name} 遭遇流量激增：请求量于 {since} 从 {usual} 升至 {now}。',
  },
  'surge.advice': {
    en: 'Find where the extra requests to {name} come from. Limit them, or add capacity.',
    zh: '查明 {name} 的额外请求来自何处，对其限流或扩容。',
  },
  'repeats.title': { en: 'making far more calls for each request', zh: '每个请求发出的调用剧增' },
  'repeats.reason': {
    en: '{name} calls {callee} far more often for the same traffic, as with retries or a loop: its calls rose from {usual} to {now} at {since}.',
    zh: '在流量不变的情况下，{name} 对 {callee} 的调用剧增，疑似重试或循环：调用量于 {since} 从 {usual} 升至 {now}。',
  },
  'repeats.advice': {
    en: 'Look for retries, or a call inside a loop, in {name}.',
    zh: '检查 {name} 中是否有重试，或循环内的调用。',
  },
  'route.title': { en: 'it cannot reach {service}', zh: '无法访问 {service}' },
  'route.reason': {
    en: '{name} cannot reach its upstream {service}: since {since} it fails those requests, while {service} is up and gets {now}, against {usual} before. A wrong address or port in its configuration does that, and so does the network.',
    zh: '{name} 无法访问其上游 {service}：自 {since} 起这些请求都失败了，而 {service} 运行正常，收到的请求为 {now}，此前为 {usual}。配置中的地址或端口错误，或网络问题，都会造成这种情况。',
  },
  'route.advice': {
    en: 'Compare the upstream addresses of {name} with where {service} listens, and see what was changed at {since}.',
    zh: '对比 {name} 的上游地址与 {service} 实际监听的地址，并查看 {since} 有什么变更。',
  },
  'route.victim': {
    en: '{service} is up and well. The requests do not get to it.',
    zh: '{service} 运行正常，只是请求没有到达。',
  },
  'silent.title': { en: 'not responding', zh: '无响应' },
  'silent.reason': {
    en: '{name} is not responding, as if frozen or down: since {since}, even its exporter gets no answer in time.',
    zh: '{name} 无响应，疑似卡死或宕机：自 {since} 起，连它的 exporter 也无法及时得到响应。',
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
