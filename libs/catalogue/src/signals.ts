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

/** 1 while the exporter reaches the server. */
export const availability = (query: string): SignalSpec =>
  state(query, 'none', 'availability', '可用状态', { bad: 'down' });

/** A store's queries or commands, by which the engine sees which services it follows. */
export const throughput = (query: string, name: LocalText): SignalSpec => ({
  query,
  role: 'requests',
  unit: 'per_second',
  name,
});

/** The cause for a technology whose signal `up` comes from this metric of its exporter. */
export const serverDown = (id: string, title: string, metric: string): CauseSpec => ({
  code: `${id}.down`,
  check: 'down',
  fault: 'down',
  when: [{ signal: 'up', below: 0 }],
  felt: ['failing', 'slow'],
  alerts: [metric],
  title: { en: 'down', zh: '不可用' },
  sentence: {
    en: `{name} is down: this ${title} has not answered its exporter since {since}.`,
    zh: `{name} 不可用：自 {since} 起，这个 ${title} 不再响应其 exporter。`,
  },
  advice: {
    en: `Check that ${title} is running on {name}, and read the end of its log.`,
    zh: `检查 {name} 上的 ${title} 是否在运行，并查看其日志的末尾。`,
  },
});
