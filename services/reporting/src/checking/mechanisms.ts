import { wordsOf, type Exhibit } from './case-file';

/**
 * Each way to fail has the words that a claim uses for it, and any others that evidence uses. Related evidence is
 * enough for a topic, as a restart is for "crashes". A mechanism needs evidence of that very mechanism.
 */
const MECHANISMS: Record<string, [claim: RegExp, alsoInEvidence?: RegExp]> = {
  'running out of memory': [
    /\boom|out.?of.?memory|ran out of memory|killed for (?:\w+ )?memory|内存溢出|内存耗尽|内存不足/i,
    /_oom|killed .{0,40}memory|memory limit/i,
  ],
  'a leak': [/\bleak|泄[漏露]/i],
  'a crash loop': [/crash.?loop|keeps? (?:crashing|restarting)|反复(?:崩溃|重启)|崩溃循环/i, /back-off restarting/i],
  'a failed image pull': [/(?:image.?pull|pull\w* (?:\w+ )?image)|拉取镜像|镜像拉取/i, /image .{0,200}pulled/i],
  'a failed liveness probe': [/liveness|存活探针/i],
  'a failed readiness probe': [/readiness|就绪探针/i],
  'a failed startup probe': [/start-?up ?probe|启动探针/i],
  eviction: [/\bevict|驱逐|淘汰/i, /_evict/i],
  'a pod that cannot be scheduled': [
    /unschedul|(?:cannot|can't|could not|not) be scheduled|failed.?scheduling|无法(?:被)?调度|调度失败/i,
    /fits? (?:on )?no node|no node|nodes are available/i,
  ],
  'a taint': [/\btaint|污点/i],
  'a cordon': [/cordon|封锁/i, /SchedulingDisabled|unschedulable/i],
  'a quota': [/\bquota|配额/i, /ResourceQuota/],
  'a failed mount': [/\bmount|挂载/i, /FailedMount/],
  'a deadlock': [/deadlock|死锁/i],
  'a lock': [/\block(?:s|ed|ing)?\b|锁(?:等待|竞争|表)|[行表]锁/i, /_locks?|deadlock|\bblock(?:s|ed|ing)?\b/i],
  'a long transaction': [
    /(?:long|idle|open|uncommitted)[\w -]{0,16} transaction|长事务|未提交的事务/i,
    /transaction|_tx_|xact|\bidle, for/i,
  ],
  'exhausted connections': [
    /(?:pool|connections?)[\w ]{0,16} (?:exhaust|full|saturat|used up|maxed)|(?:exhaust\w*|out of|too many) (?:\w+ ){0,2}(?:pool|connections|clients)|连接[池数]?(?:已|被)?(?:耗尽|用尽|占满|打满|满)/i,
    /no connections? (?:is )?left|max_?connections|max_?clients|wait\w* for (?:a |an |free )*(?:\w+ )?connection|connections? waiting|of (?:its|the) \S+ connections|\bconnections: (\d+) of \1\b/i,
  ],
  'a table scan': [
    /(?:table|sequential|seq|full)[ -]scan|(?:missing|dropped|lacks? an?) index|全表扫描|缺少索引|索引缺失/i,
    /scan|seq_tup|\bindex/i,
  ],
  'a replication fault': [
    /replicat|replica lag|主从|复制(?:延迟|中断|滞后)/i,
    /replica .{0,80}(?:behind|lag)|slave|standby/i,
  ],
  'a failover': [
    /fail-?over|failed over|leader election|故障转移|主备切换/i,
    /promoted|new (?:leader|primary|master)/i,
  ],
  'CPU throttling': [/cpu[\w ]{0,12} throttl|throttl[\w ]{0,16} cpu|CPU ?(?:被)?(?:限流|节流)/i, /throttl/i],
  'a full disk': [
    /(?:disk|volume|file ?system)[\w ]{0,12} (?:full|filled|filling)|full (?:disk|volume)|out of (?:disk|space)|磁盘(?:已|被)?(?:写满|占满|满)|空间不足/i,
    /no space left|disk.?pressure|% full|(?:be|is) full/i,
  ],
  'exhausted file descriptors': [/file descriptors?|open files|文件描述符|文件句柄/i, /_fds|EMFILE/],
  'an expiry': [/\bexpir|过期/i],
  'a retry storm': [/retry storm|thundering herd|stampede|重试风暴|缓存(?:雪崩|击穿)/i, /retr(?:y|ies)/i],
  'a refused connection': [
    /connections? (?:\w+ )?refused|refus\w+ (?:\w+ )?connections?|连接被拒|拒绝连接/i,
    /ECONNREFUSED/,
  ],
};

/** "Sessions that block others: none", or a counter that stayed at zero, tells of a mechanism that is not there. */
const ABSENT = /: (?:none|false)\.?$|\} 0$|min 0, max 0,/i;
/** The manifest of a healthy pod names its probes and mounts too. */
const MANIFEST_KEY = /^\s*(?:- )?\w*(?:Probe|Mounts?|mountPath|[tT]olerations|automount\w*):/;
const DENIED = /\b(?:no|not|never|without|neither|nor)\b|n['’]t\b|没有|并非|不是/i;

const cellsOf = (line: string): string[] => line.toLowerCase().split(' | ');

/** If the evidence is a table and the claim names one of its rows, only that row counts. */
function linesFor(claim: string, exhibit: Exhibit): string[] {
  const lines = [...wordsOf(exhibit).split('\n'), ...(exhibit.mechanisms ?? [])];
  const nameAt =
    lines
      .map(cellsOf)
      .find((cells) => cells.length > 1)
      ?.indexOf('name') ?? -1;
  if (nameAt < 0) return lines;
  const words = claim.toLowerCase().match(/[a-z\d][\w.-]*\w/g) ?? [];
  const named = lines.filter((line) => {
    const name = cellsOf(line)[nameAt] ?? '';
    return name !== 'name' && words.some((word) => name === word || name.startsWith(`${word}-`));
  });
  return named.length ? named : lines;
}

/**
 * Finds the words in which a clause gives a mechanism that none of this evidence shows. `claim` is the clause's whole
 * sentence.
 */
export function unshownMechanisms(clause: string, claim: string, exhibits: Exhibit[]): string[] {
  const lines = exhibits.flatMap((exhibit) => linesFor(claim, exhibit)).filter((line) => !MANIFEST_KEY.test(line));
  return Object.values(MECHANISMS).flatMap((patterns) => {
    const said = patterns[0].exec(clause);
    if (!said) return [];
    const about = lines.filter((line) => patterns.some((pattern) => pattern?.test(line)));
    const denied = DENIED.test(clause.slice(0, said.index));
    const restOfWord = /^[a-z]*/i.exec(clause.slice(said.index + said[0].length))?.[0] ?? '';
    return about.some((line) => denied || !ABSENT.test(line)) ? [] : [said[0] + restOfWord];
  });
}
