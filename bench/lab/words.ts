/** Lenient patterns for the mechanisms that many stacks share. */
export const WORDS = {
  backlog: 'backlog|pil(e|es|ing) up|queue.{0,40}(grow|grew|ris|rose)|consum',
  cacheMisses: '\\bmiss|hit (rate|ratio)|flush|emptied|lost.{0,20}keys',
  connections: 'connection',
  cpu: '\\bcpu\\b|processor|event.?loop',
  down: '\\bdown\\b|stopped|unreachable|frozen|not (answer|respond)',
  files: 'descriptor|open files|\\bfds?\\b',
  lock: '\\b(dead)?lock|blocked|idle in transaction|long.{0,20}transaction',
  memoryLeak: 'leak|memory.{0,40}(grow|grew|rose|rising|climb)',
  memoryLimit: 'maxmemory|memory.{0,20}(limit|full)|out of memory|refus.{0,20}writ|\\bOOM\\b',
  oneReplica: '(one|1) of (its |the )?(2|two|3|three)|one (replica|instance)',
  release: 'restart|release|deploy|version|rollout',
  scans: 'scan|index|rows? (read|returned)|reads .{0,30}rows',
  slowCommand: 'slow.{0,15}command|command.{0,30}(slow|took|takes)|slowlog',
  surge: 'surge|traffic|requests? (rose|rate)|more requests',
};
