import { wordsFrom } from '../words/phrase';

/** The sentences about shifts in metrics. */
export const say = wordsFrom({
  'measure.latency': { en: 'latency', zh: '延迟' },
  'measure.errors': { en: 'errors', zh: '错误' },
  'measure.cpu': { en: 'CPU use', zh: 'CPU 用量' },
  'measure.memory': { en: 'memory use', zh: '内存用量' },
  'measure.traffic': { en: 'traffic', zh: '请求量' },
  'measure.success': { en: 'the success rate', zh: '成功率' },
  'measure.free_memory': { en: 'free memory', zh: '可用内存' },
  'measure.outbound': { en: '{measure} of its outgoing calls', zh: '对外调用的{measure}' },
  'measure.network': { en: 'the time lost between client and server', zh: '客户端与服务端之间的耗时' },
  'measure.metric': { en: '{metric}', zh: '指标 {metric}' },
  'measure.qualified': { en: '{measure} ({details})', zh: '{measure}（{details}）' },
  'measure.mean': { en: 'mean', zh: '平均值' },
  'measure.max': { en: 'max', zh: '最大值' },
  'measure.percentile': { en: 'p{percentile}', zh: 'p{percentile}' },
  'metric.rose': {
    en: '{party}: {measure} rose from {usual} to {now} at {since}{end}.',
    zh: '{party}：{measure}于 {since} 从 {usual} 升至 {now}{end}。',
  },
  'metric.fell': {
    en: '{party}: {measure} fell from {usual} to {now} at {since}{end}.',
    zh: '{party}：{measure}于 {since} 从 {usual} 降至 {now}{end}。',
  },
  'metric.until': { en: ', until {time}', zh: '，持续到 {time}' },
  'metric.new_pod': {
    en: '{party}: {measure} has been {now} on a new pod since {since}, against {usual} on earlier pods.',
    zh: '{party}：自 {since} 起，新 Pod 的{measure}为 {now}，而此前的 Pod 为 {usual}。',
  },
  'metric.silent': {
    en: '{party}: no CPU or memory metrics since {since}, while others still report {metric}.',
    zh: '{party}：自 {since} 起不再上报 CPU 和内存指标，而其他对象仍在上报 {metric}。',
  },
});
