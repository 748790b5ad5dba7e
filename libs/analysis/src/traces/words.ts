import { wordsFrom } from '../words/phrase';

/** The sentences about spans. */
export const say = wordsFrom({
  'timing.self': { en: 'the time that {operation} spends in its own code', zh: '{operation} 自身代码的耗时' },
  'timing.leaf': { en: 'the time of {operation}', zh: '{operation} 的耗时' },
  'timing.total': { en: 'the total time of {operation}', zh: '{operation} 的总耗时' },
  'timing.call': { en: 'the time of the call {operation}', zh: '调用 {operation} 的耗时' },
  'timing.gap': {
    en: 'the time that {operation} loses between client and server (network or queueing)',
    zh: '{operation} 在客户端与服务端之间的耗时（网络或排队）',
  },
  'trace.slower': {
    en: '{party}: {timing} rose from {usual} to {now} at {since} (mean of {spans} spans).',
    zh: '{party}：{timing}于 {since} 从 {usual} 升至 {now}（{spans} 个 span 的平均值）。',
  },
  'trace.share': {
    en: '{party}: {what} in {hits} of {spans} spans since {since}, against {hitsBefore} of {spansBefore} before.',
    zh: '{party}：自 {since} 起，{spans} 个 span 中有 {hits} 个{what}；此前 {spansBefore} 个中有 {hitsBefore} 个。',
  },
  'span.failed': { en: '{operation} failed', zh: '在 {operation} 失败' },
  'span.failed_itself': {
    en: '{operation} failed, with no failure beneath it,',
    zh: '在 {operation} 失败，且其下游没有失败',
  },
  'span.called': { en: '{operation} called {target}', zh: '由 {operation} 调用了 {target}' },
  'span.ran': { en: '{operation} ran {target}', zh: '由 {operation} 调用了 {target}' },
  'span.unanswered': { en: '{operation} reached {target}', zh: '由 {operation} 到达了 {target}' },
  'span.final': {
    en: '{operation} went no further than its call to {target}',
    zh: '在 {operation} 调用 {target} 后即结束',
  },
  'span.remote': { en: '{service} ({operation})', zh: '{service} ({operation})' },
});
