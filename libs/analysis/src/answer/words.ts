import type { Language, Suspect } from '@inquest/contracts';

const en = {
  likely: (sentence: string) => `Likely cause: ${sentence}`,
  inconclusive: 'Not enough evidence to name a cause',
  healthy: (name?: string) => (name ? `${name} looks healthy in this window` : 'Nothing looks wrong in this window'),
  recovered: (name?: string) => (name ? `${name} has recovered` : 'The trouble is over'),
  excusedHeadline: (name: string) => `No cause named: ${name} ranks first, but is marked as never the cause`,
  excused: (sentence: string) => `Nothing is blamed in its place. What the evidence shows: ${sentence}.`,
  ended: (time: string) => `The symptom ended at ${time}, and has not come back in the data that was read.`,
  outageEnded: (time: string) => `That outage ended at ${time}, and has not come back in the data that was read.`,
  atTheTime: (proof: string) => `What was seen at the time: ${proof}`,
  lead: (sentence: string) => `Best lead, unconfirmed: ${sentence}.`,
  otherLead: (sentence: string) => `Another lead: ${sentence}.`,
  elsewhere: (sentence: string) => `Also seen: ${sentence}.`,
  lessLikely: (sentence: string) => `Less likely: ${sentence}.`,
  separate: (sentence: string) => `A separate fault: ${sentence}.`,
  nothingUnusual: 'Nothing in the data that was read stands out from its normal range.',
  nothingBroken: 'The Kubernetes objects show nothing broken. They cannot show a slow network or a fault in the code.',
  space: ' ',

  advice: {
    cpu: (name) =>
      `Find what is using the CPU of ${name}, and whether it is being throttled. More replicas or a higher limit buy time.`,
    memory: (name) => `Compare the memory of ${name} with its limit, and find what is filling it.`,
    latency: (name) => `Look at the slowest operations of ${name}, and at the network between it and its callers.`,
    errors: (name) => `Read the error logs of ${name}, starting where the failures began.`,
    release: (name) => `Review the last release of ${name}, and consider rolling it back.`,
    behaviour: (name) => `Look for a recent change of code, configuration or feature flags in ${name}.`,
    capacity: (name) => `Find which resource ${name} is using up, then free some or raise its limit.`,
    down: (name) => `Check whether ${name} is running and reachable.`,
    expiry: (name) => `Renew ${name}, and find out why it was not renewed by itself.`,
    lag: (name) =>
      `Compare what is written to ${name} with what is consumed or applied, and deal with the side that changed.`,
  } satisfies Record<Suspect['fault'], (name: string) => string>,
  slowStore: (name: string) => `List what is running on ${name}, and see what the slowest queries wait for.`,
  slowRoute: (name: string, route: string) => `Profile ${route} on ${name}, and find what changed in that route.`,
  loggedError: (name: string) => `Find the code or call in ${name} that raises this error, and what changed there.`,
  silentErrors: (name: string) =>
    `Repeat a failing request to ${name} and read its answer: the logs that were read show no new error.`,
  settle: (step: string) => `To settle it: ${step}`,
  ifStillSeen: 'If users do see trouble, ask again with the service and the time at which they saw it.',
  lookBack: (time: string) => `Nothing is urgent. To find what it was, ask about the minutes before ${time}.`,
  askAgain: 'Ask again in a few minutes, or with the service and time range where the trouble shows.',
};

const zh: typeof en = {
  likely: (sentence) => `可能的原因：${sentence}`,
  inconclusive: '证据不足，无法确定原因',
  healthy: (name) => (name ? `${name} 在此时间范围内看起来正常` : '此时间范围内未见异常'),
  recovered: (name) => (name ? `${name} 已恢复` : '异常已经结束'),
  excusedHeadline: (name) => `未指出原因：${name} 排在首位，但已被标记为“永远不是原因”`,
  excused: (sentence) => `不会转而归咎于其他对象。证据显示：${sentence}。`,
  ended: (time) => `症状已于 ${time} 结束，在已读取的数据中没有再出现。`,
  outageEnded: (time) => `该故障已于 ${time} 结束，在已读取的数据中没有再出现。`,
  atTheTime: (proof) => `当时的情况：${proof}`,
  lead: (sentence) => `最值得关注的线索（未确认）：${sentence}。`,
  otherLead: (sentence) => `另一条线索：${sentence}。`,
  elsewhere: (sentence) => `另外发现：${sentence}。`,
  lessLikely: (sentence) => `可能性较低：${sentence}。`,
  separate: (sentence) => `另有一个独立的故障：${sentence}。`,
  nothingUnusual: '在已读取的数据中，没有发现偏离正常范围的情况。',
  nothingBroken: 'Kubernetes 对象未显示任何故障。网络缓慢或代码缺陷无法从对象中看出。',
  space: '',

  advice: {
    cpu: (name) => `查明是什么在占用 ${name} 的 CPU，以及是否被限流。增加副本或提高限额可以争取时间。`,
    memory: (name) => `对比 ${name} 的内存用量与限额，并查明是什么在占用内存。`,
    latency: (name) => `查看 ${name} 最慢的操作，以及它与调用方之间的网络。`,
    errors: (name) => `从失败开始的时间起，阅读 ${name} 的错误日志。`,
    release: (name) => `复查 ${name} 最近的一次发布，并考虑回滚。`,
    behaviour: (name) => `查找 ${name} 最近的代码、配置或功能开关变更。`,
    capacity: (name) => `查明 ${name} 正在耗尽哪种资源，然后释放一部分或提高上限。`,
    down: (name) => `检查 ${name} 是否在运行且可以访问。`,
    expiry: (name) => `续期 ${name}，并查明它为何没有自动续期。`,
    lag: (name) => `对比 ${name} 的写入量与消费或回放量，处理发生变化的一侧。`,
  },
  slowStore: (name) => `列出 ${name} 上正在执行的查询，查看最慢的在等待什么。`,
  slowRoute: (name, route) => `对 ${name} 的 ${route} 做性能剖析，并查明该路由有什么变更。`,
  loggedError: (name) => `在 ${name} 中找到产生此错误的代码或调用，并查明那里有什么变更。`,
  silentErrors: (name) => `向 ${name} 重发一个失败的请求并查看响应：已读取的日志中没有新的错误。`,
  settle: (step) => `确认方法：${step}`,
  ifStillSeen: '如果用户确实遇到问题，请指明服务和出现问题的时间后重新提问。',
  lookBack: (time) => `无需紧急处理。如需查明原因，请询问 ${time} 之前几分钟的情况。`,
  askAgain: '几分钟后重新提问，或指明出现问题的服务和时间范围。',
};

export const WORDS: Record<Language, typeof en> = { en, zh };

export const clockOf = (time: string): string => `${new Date(time).toISOString().slice(11, 19)} UTC`;
