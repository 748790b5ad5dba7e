import type { Language, Suspect } from '@inquest/contracts';

/** Each reads after an entity's name, as in "billing, slow responses". */
export const FAULT_NAMES: Record<Language, Record<Suspect['fault'], string>> = {
  en: {
    cpu: 'CPU pressure',
    memory: 'memory pressure',
    latency: 'slow responses',
    errors: 'errors',
    release: 'a bad release',
    behaviour: 'a change in behaviour',
    capacity: 'running short of capacity',
    down: 'down',
    expiry: 'expiry',
    lag: 'falling behind',
  },
  zh: {
    cpu: 'CPU 压力',
    memory: '内存压力',
    latency: '响应变慢',
    errors: '出现错误',
    release: '发布引入问题',
    behaviour: '行为变化',
    capacity: '容量不足',
    down: '不可用',
    expiry: '即将或已经过期',
    lag: '处理滞后',
  },
};

export type Level = 'high' | 'medium' | 'low';

/** People are shown one of three words. The number is not a probability, and docs/engine.md says how often each is right. */
export const levelOf = (confidence: number): Level =>
  confidence >= 0.8 ? 'high' : confidence >= 0.55 ? 'medium' : 'low';

/** The mechanism in a few words or, where none was found, the kind of fault. */
export const titleOf = ({ title, fault }: Pick<Suspect, 'title' | 'fault'>, language: Language): string =>
  title?.[language] ?? FAULT_NAMES[language][fault];
