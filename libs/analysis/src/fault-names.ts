import type { Entity, Language, Suspect } from '@inquest/contracts';
import { joinChinese } from './words/spacing';

/** Each makes a sentence after an entity's name, as in "billing is slow". */
export const FAULT_NAMES: Record<Language, Record<Suspect['fault'], string>> = {
  en: {
    cpu: 'is under CPU pressure',
    memory: 'is under memory pressure',
    latency: 'is slow',
    errors: 'is failing',
    release: 'is running a bad release',
    behaviour: 'has changed its behaviour',
    capacity: 'is running short of capacity',
    down: 'is down',
    expiry: 'is at the end of its validity',
    lag: 'is falling behind',
  },
  zh: {
    cpu: 'CPU 吃紧',
    memory: '内存吃紧',
    latency: '响应变慢',
    errors: '出现错误',
    release: '的发布引入了问题',
    behaviour: '的行为发生变化',
    capacity: '容量不足',
    down: '不可用',
    expiry: '临近或已过有效期',
    lag: '处理滞后',
  },
};

export const KIND_NAMES: Record<Language, Record<Entity['kind'], string>> = {
  en: {
    service: 'service',
    node: 'node',
    host: 'host',
    volume: 'volume',
    database: 'database',
    queue: 'queue',
    certificate: 'certificate',
    proxy: 'proxy',
    endpoint: 'endpoint',
    job: 'job',
    quota: 'quota',
    config: 'object',
    webhook: 'webhook',
    route: 'route',
    policy: 'network policy',
  },
  zh: {
    service: '服务',
    node: '节点',
    host: '主机',
    volume: '存储卷',
    database: '数据库',
    queue: '队列',
    certificate: '证书',
    proxy: '代理',
    endpoint: '端点',
    job: '任务',
    quota: '配额',
    config: '对象',
    webhook: 'Webhook',
    route: '路由',
    policy: '网络策略',
  },
};

export type Level = 'high' | 'medium' | 'low';

/** People are shown one of three words. The number is not a probability, and docs/figures.md says how often each is right. */
export const levelOf = (confidence: number): Level =>
  confidence >= 0.8 ? 'high' : confidence >= 0.55 ? 'medium' : 'low';

const CONFIDENCE_NAMES: Record<Language, Record<Level, string>> = {
  en: { high: 'high confidence', medium: 'medium confidence', low: 'low confidence' },
  zh: { high: '置信度高', medium: '置信度中等', low: '置信度低' },
};

export const confidenceInWords = (confidence: number, language: Language): string =>
  CONFIDENCE_NAMES[language][levelOf(confidence)];

/** The API also lists suspects under this confidence, as the next places to look. To a person they are noise. */
const WORTH_SHOWING = 0.05;

export const isWorthShowing = ({ confidence, namedByModel }: Pick<Suspect, 'confidence' | 'namedByModel'>): boolean =>
  confidence >= WORTH_SHOWING || namedByModel === true;

/** The mechanism in a few words or, where none was found, the kind of fault. */
export const titleOf = ({ title, fault }: Pick<Suspect, 'title' | 'fault'>, language: Language): string =>
  title?.[language] ?? FAULT_NAMES[language][fault];

/** With its cluster and namespace, since the same name may stand in several. */
export function fullName({ name, labels: { cluster, namespace } }: Pick<Suspect, 'name' | 'labels'>): string {
  const place = [cluster, namespace].filter(Boolean).join('/');
  return place ? `${name} (${place})` : name;
}

/** The thing and the mechanism: "orders-db is blocked by a long transaction". */
export function sentenceOf(suspect: Pick<Suspect, 'name' | 'labels' | 'title' | 'fault'>, language: Language): string {
  const name = fullName(suspect);
  const title = titleOf(suspect, language);
  return language === 'zh' ? joinChinese(name, title, ' ') : `${name} ${title}`;
}

/** The verbs that most titles begin with. */
const PAST_TENSE = new Map([
  ['is', 'was'],
  ['has', 'had'],
  ['cannot', 'could not'],
  ['gets', 'got'],
  ['runs', 'ran'],
]);

/** The same for trouble that is over: "orders-db was blocked by a long transaction". */
export function pastSentenceOf(suspect: Suspect, language: Language): string {
  if (language === 'zh') return `${sentenceOf(suspect, language)}（已结束）`;
  const [verb = '', ...rest] = titleOf(suspect, language).split(' ');
  const past = PAST_TENSE.get(verb);
  return past ? [fullName(suspect), past, ...rest].join(' ') : `${sentenceOf(suspect, language)} (now over)`;
}
