import { found, type Suspect } from '@inquest/contracts';

/** What a claim can be about, each with the words that a claim or its evidence may use for it. */
const TOPICS: Record<string, [claim: RegExp, alsoInEvidence?: RegExp]> = {
  CPU: [/cpu|processor|处理器/i, /cores/i],
  memory: [/memory|\bheap\b|\brss\b|\bram\b|working set|内存/i, /\boom|\bmem_/i],
  latency: [
    /latenc|\bslow|response times?|sluggish|延迟|时延|耗时|响应时间|慢/i,
    /duration|\btime\b|seconds|\d ?ms\b/i,
  ],
  errors: [
    /\berror|\bfail(?:ure|ing|s|ed)?\b|exception|5xx|错误|失败|报错/i,
    /fail|fault|success|availab|refused|fatal|\b5\d\d\b|denied|timed? ?out/i,
  ],
  success: [/success|availability|成功率|可用性|可用率/i],
  traffic: [
    /traffic|throughput|request (?:rate|volume)|\bqps\b|流量|吞吐|请求量|请求速率/i,
    /requests|bytes|\/s\b|_count/i,
  ],
  network: [/network|packet|网络|丢包/i, /tcp|between client and server|caller/i],
  disk: [/\bdisks?\b|file ?system|磁盘|文件系统/i, /volume|_fs_|inode/i],
  certificates: [/certificate|\btls\b|证书/i, /cert|ssl/i],
  DNS: [/\bdns\b|域名/i],
  'a database': [/database|\bsql\b|数据库/i, /(?<![a-z])db(?![a-z])|sql|postgres|mongo|\bpg_|dynamo/i],
  'a cache': [/\bcach(?:e|ing)\b|缓存/i, /redis/i],
  'a queue': [/\bqueues?\b|backlog|队列|积压/i, /queue|\blag/i],
  'a pool': [/\bpool\b|连接池|线程池/i],
  locks: [/\b(?:dead)?locks?\b|死锁|锁竞争/i],
  'garbage collection': [/garbage|\bgc\b|垃圾回收/i, /_gc_/i],
  timeouts: [/timeout|timed? ?out|timing out|超时/i, /deadline/i],
  throttling: [/throttl|rate.limit|限流/i],
  crashes: [/crash|\boom|out of memory|崩溃|内存溢出/i, /restart/i],
  'a release': [/deploy|releas|rollout|roll(?:ed|ing) (?:out|update)|new version|发布|部署|上线|新版本/i, /new pod/i],
  configuration: [/config|feature flag|配置/i],
  credentials: [/password|credential|密码|凭据/i, /auth|token/i],
  'an attack': [/attack|ddos|breach|攻击|入侵/i],
};

export const topicsIn = (text: string): string[] =>
  Object.entries(TOPICS).flatMap(([topic, [pattern]]) => (pattern.test(text) ? [topic] : []));

export const covers = (source: string, topic: string): boolean =>
  found(TOPICS[topic], 'topic').some((pattern) => pattern?.test(source));

/** The topic, or the words, that evidence of each kind of fault has. Any evidence shows a change in behaviour. */
const FAULTS: Record<Suspect['fault'], string | RegExp> = {
  cpu: 'CPU',
  memory: 'memory',
  latency: 'latency',
  errors: 'errors',
  release: 'a release',
  behaviour: /^/,
  capacity: /\b(?:disk|volume|space|inodes?|quota)\b|file ?system/i,
  down: /\b(?:down|unreachable|unavailable|not ready)\b|connection refused|crash/i,
  expiry: /expir/i,
  lag: /(?<![a-z])lag|backlog|behind/i,
};

export function showsFault(source: string, fault: Suspect['fault']): boolean {
  const sign = FAULTS[fault];
  return typeof sign === 'string' ? covers(source, sign) : sign.test(source);
}
