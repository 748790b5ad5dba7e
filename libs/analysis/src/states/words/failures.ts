import { wordsFrom } from '../../words/phrase';

/** The sentences about the requests that fail. */
export const say = wordsFrom({
  'failures.status': { en: 'Status {status}', zh: '状态码 {status}' },
  'failures.status_on_route': { en: 'Status {status} on {route}', zh: '{route} 上的状态码 {status}' },
  'failures.share': {
    en: '{what} makes up {share} of the failures of {service}.',
    zh: '{what} 占 {service} 全部失败的 {share}。',
  },
  'failures.of_all': {
    en: 'It answers {now} of the requests, against {usual} before.',
    zh: '它占全部请求的 {now}，此前为 {usual}。',
  },
  'failures.of_route': {
    en: 'It answers {now} of the requests there, against {usual} before.',
    zh: '它占该路由请求的 {now}，此前为 {usual}。',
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
