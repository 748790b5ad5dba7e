/**
 * An alert's summary and a runbook's title often use different words for one state. When a question has the words on
 * the left, it also asks for those on the right. They add to a runbook's score, and a runbook that lacks them loses
 * nothing.
 */
const PARAPHRASES: [RegExp, string][] = [
  [
    /disappear|\babsent|unreachable|unavailable|offline|\bdown\b|\bdead\b|(not|n't) (be )?(up|running|reach|respond|available)|宕机|挂了|挂掉|不可用|失联|连不上|不通/,
    'down unavailable unreachable',
  ],
  [/(not|n't) match|mismatch|\bdiffer|inconsisten|out of sync|diverge|不一致|不一样|不匹配/, 'mismatch inconsistent'],
  [/(not|n't|no) (making |make )?progress|\bstall|\bhung\b|\bhang|\bstuck|卡住|卡在/, 'stuck stalled'],
  [
    /\bblock(ed|ing)\b.*(transaction|quer|session|statement)|(statement|quer\w+|session)s?\b.*\bwaiting|阻塞/,
    'lock contention',
  ],
  [/too long|\bslow|\blatency|response time|慢|延迟|耗时/, 'slow latency duration'],
  [/elevated|excessive|exceed|surpass|\bcrossed|\babove\b|greater than|too many|\bhigh/, 'high exceeded'],
  [
    /\b(run\w*|ran) out|exhaust|deplet|\bfull\b|(space|inodes?|memory) left|at capacity|满|耗尽|用完|不足/,
    'full out exhausted',
  ],
  [/going to|about to|\bsoon\b|approach|\bnear|almost|close to|% .{0,20}left|即将|快要/, 'almost near'],
  [/predict|\bgrow|filling|快.{0,3}(满|用完)/, 'filling'],
  [/\bfail|\berror|invalid|\bbroken|失败|错误|报错/, 'failed error bad'],
  [/restart|crash|重启|崩溃/, 'crash restart'],
  [/\blag|behind|\bdelay|backlog|积压|堆积/, 'lag behind delay'],
  [/outdated|out of date|\bstale|(not|n't) (\w+ ){0,2}(updated|synced|refreshed)/, 'stale'],
  [/flap|unstable|intermittent|(often|frequently) chang|chang\w+ .{0,30}(often|frequently)/, 'flapping'],
  [/unhealthy|degraded|not healthy/, 'unhealthy degraded'],
  [/\busage|utili[sz]|consum|\busing\b/, 'usage'],
  [/out of memory|\boom/, 'oom memory'],
  [/\b5(xx|0\d)\b/, '5xx error'],
  [/\binode/, 'files'],
];

export function impliedBy(text: string): string {
  const lower = text.toLowerCase();
  return PARAPHRASES.filter(([said]) => said.test(lower))
    .map(([, implied]) => implied)
    .join(' ');
}
