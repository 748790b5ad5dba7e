import type { LocalText, Unit } from '@inquest/contracts';
import type { CauseSpec, SignalSpec } from './technology';

/** A signal that only its technology's causes read. */
export const state = (
  query: string,
  unit: Unit,
  en: string,
  zh: string,
  rest: Partial<SignalSpec> = {},
): SignalSpec => ({
  query,
  role: 'state',
  unit,
  name: { en, zh },
  ...rest,
});

/** Makes the signal that is 1 while the exporter can reach the server. */
export const availability = (query: string): SignalSpec =>
  state(query, 'none', 'availability', '可用状态', { bad: 'down' });

/**
 * Makes the signal for a store's queries or commands. The engine compares it with services' traffic to see which use
 * the store.
 */
export const throughput = (query: string, name: LocalText): SignalSpec => ({
  query,
  role: 'requests',
  unit: 'per_second',
  name,
});

/** The cause for a technology whose signal `up` comes from this metric of its exporter. */
export const serverDown = (id: string, title: string, metric: string, command?: string): CauseSpec => ({
  code: `${id}.down`,
  check: 'down',
  fault: 'down',
  when: [{ signal: 'up', below: 0 }],
  felt: ['failing', 'slow'],
  alerts: [metric],
  title: { en: 'is down', zh: '不可用' },
  sentence: {
    en: `${title} has not answered its exporter since {since}.`,
    zh: `自 {since} 起，${title} 不再响应其 exporter。`,
  },
  advice: {
    en: `Check that the ${title} process is running, and read the end of its log.`,
    zh: `检查 ${title} 进程是否在运行，并查看其日志的末尾。`,
  },
  command,
});

/** The cause for a client's pool of database connections, whose signal `waiting` counts the waiters. */
export const poolExhausted = (id: string, setting: string): Omit<CauseSpec, 'when'> => ({
  code: `${id}.pool`,
  check: 'limit',
  fault: 'capacity',
  felt: ['slow', 'failing'],
  title: { en: 'has exhausted its connection pool', zh: '连接池耗尽' },
  sentence: {
    en: 'Since {since}, {waiting} requests wait for a connection.',
    zh: '自 {since} 起，有 {waiting} 个请求在等待连接。',
  },
  advice: {
    en: `Check the pool size of {name} (${setting}), and look for code that takes a connection and does not give it back.`,
    zh: `检查 {name} 的连接池大小（${setting}），并查找取得连接后没有归还的代码。`,
  },
});
