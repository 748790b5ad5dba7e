import type { Language } from '@inquest/contracts';
import type { Problem } from './case-file';

const WORDING: Record<Problem['fault'], Record<Language, string>> = {
  uncited: { en: 'It cites no evidence.', zh: '没有引用证据。' },
  missing: { en: '% does not exist in this diagnosis.', zh: '本次诊断中没有 %。' },
  failed: { en: '% failed, so it shows nothing.', zh: '% 获取失败，不能作为依据。' },
  made_up: {
    en: 'The query of % puts figures or names of its own into the result, so it shows nothing.',
    zh: '% 的查询把自己写的数值或名称放进了结果，不能作为依据。',
  },
  empty: { en: 'An empty result shows only that nothing came back.', zh: '空结果只能说明没有返回数据。' },
  hearsay: {
    en: 'A document or a question does not show what is happening now.',
    zh: '文档或提问不能证明当前的情况。',
  },
  name: { en: 'Its evidence does not name %.', zh: '所引证据中没有提到 %。' },
  blame: { en: 'Its evidence shows nothing wrong with %.', zh: '所引证据没有显示 % 存在问题。' },
  no_subject: { en: 'It does not name what its evidence is about.', zh: '没有指明证据所涉及的对象。' },
  no_substance: { en: 'Its evidence does not say this.', zh: '所引证据没有这样的内容。' },
  topic: { en: 'Its evidence is not about %.', zh: '所引证据与 % 无关。' },
  mechanism: { en: 'Its evidence does not show the mechanism "%".', zh: '所引证据没有显示“%”这种机制。' },
  object: { en: 'Its evidence has no %.', zh: '所引证据中没有 %。' },
  number: { en: 'The figure % does not agree with its evidence.', zh: '数值 % 与所引证据不符。' },
  time: { en: 'The time % does not agree with its evidence.', zh: '时间 % 与所引证据不符。' },
  quote: { en: 'The quotation % is not in its evidence.', zh: '引文 % 不在所引证据中。' },
  direction: { en: 'Its evidence does not show "%".', zh: '所引证据没有显示“%”。' },
  negation: { en: 'It denies a change, which its evidence does not.', zh: '它否认了变化，但所引证据并不支持。' },
  action: { en: 'No approved call shows "%".', zh: '没有经批准的调用能证明“%”。' },
};

export const describeProblem = (problem: Problem, language: Language): string =>
  WORDING[problem.fault][language].replace('%', () => ('what' in problem ? problem.what.trim() : ''));
