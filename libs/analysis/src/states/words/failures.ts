import { wordsFrom } from '../../words/phrase';

/** The sentences about the requests that fail. */
export const say = wordsFrom({
  'failures.on_route': { en: '{route} on {service}', zh: '{service} 的 {route}' },
  'failures.with_status': { en: ' with status {status}', zh: '，状态码为 {status}' },
  'failures.share': {
    en: '{share} of the failures of {service} are requests to {target} that fail{how}.',
    zh: '{service} 的失败中有 {share} 是发往 {target} 的请求{how}。',
  },
  'failures.of_requests': {
    en: '{now} of the requests to {target} fail{how}, against {usual} before.',
    zh: '发往 {target} 的请求有 {now} 失败{how}，此前为 {usual}。',
  },
  'failures.of_requests_ended': {
    en: '{now} of the requests to {target} failed{how}, against {usual} before.',
    zh: '发往 {target} 的请求曾有 {now} 失败{how}，此前为 {usual}。',
  },
  'failures.not_in_calls': {
    en: 'The calls from {service} to {dependencies} fail no more than before.',
    zh: '{service} 对 {dependencies} 的调用失败率没有上升。',
  },
  'failures.in_calls': {
    en: '{now} of the calls from {service} to its dependency {dependency} fail, against {usual} before.',
    zh: '{service} 对其依赖 {dependency} 的调用有 {now} 失败，此前为 {usual}。',
  },
});
