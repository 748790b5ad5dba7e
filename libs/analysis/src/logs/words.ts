import { wordsFrom } from '../words/phrase';

/** The sentences about log lines. */
export const say = wordsFrom({
  'log.error': { en: 'error', zh: '错误日志' },
  'log.line': { en: 'log line', zh: '日志' },
  'log.new': {
    en: '{name}: the {sort} "{pattern}" is new since {since}: {frequency}.',
    zh: '{name}：{sort}“{pattern}”自 {since} 起首次出现：{frequency}。',
  },
  'log.gone': {
    en: '{name}: the {sort} "{pattern}" has stopped since {since}: {frequency}.',
    zh: '{name}：{sort}“{pattern}”自 {since} 起不再出现：{frequency}。',
  },
  'log.up': {
    en: '{name}: the {sort} "{pattern}" has surged since {since}: {frequency}.',
    zh: '{name}：{sort}“{pattern}”自 {since} 起明显增多：{frequency}。',
  },
  'log.down': {
    en: '{name}: the {sort} "{pattern}" has become rarer since {since}: {frequency}.',
    zh: '{name}：{sort}“{pattern}”自 {since} 起明显减少：{frequency}。',
  },
  'log.in_spans': {
    en: 'in {hits} of {all} {operation} spans, against {hitsBefore} of {allBefore} before',
    zh: '{all} 个 {operation} span 中有 {hits} 个输出，此前 {allBefore} 个中有 {hitsBefore} 个',
  },
  'log.count': {
    en: '{hits} lines, against {hitsBefore} in all the time before',
    zh: '{hits} 行，此前总共 {hitsBefore} 行',
  },
  'log.share': {
    en: '{hits} of its {all} lines, against {shareBefore} before',
    zh: '{all} 行日志中有 {hits} 行，此前占 {shareBefore}',
  },
  'log.names': {
    en: 'Since {since}, {name} logs a new error, at least {count} times: "{line}".',
    zh: '自 {since} 起，{name} 输出了新的错误日志，至少 {count} 次：“{line}”。',
  },
  'log.names_more': {
    en: 'Since {since}, {name} logs this error at least {count} times, against {before} in all the time before: "{line}".',
    zh: '自 {since} 起，{name} 至少 {count} 次输出此错误日志，此前总共 {before} 次：“{line}”。',
  },
  'log.server_alive': {
    en: '{server} still reports its metrics, and they show no fault.',
    zh: '{server} 仍在上报指标，且指标未显示故障。',
  },
  'log.its_store': { en: 'its database', zh: '其数据库' },
  'log.its_callee': { en: 'a server that it calls', zh: '其调用的服务' },
  'log.present': {
    en: '{name}: the error "{pattern}" appears at least {count} times since {since}. The result was cut off, so it may not be new.',
    zh: '{name}：错误日志“{pattern}”自 {since} 起至少出现 {count} 次。查询结果被截断，因此无法确定它是否为新出现的。',
  },
});
