import { defineText, plural } from '../../i18n';

export const useText = defineText({
  en: {
    title: 'Conversation',
    you: 'You asked',
    colleague: 'A colleague asked',
    question: 'Ask a follow-up question',
    example: 'Ask a follow-up, such as: did this happen on every pod?',
    ask: 'Ask',
    stop: 'Stop',
    working: 'Working on it',
    draft: 'Being written, and not yet checked',
    stopped: 'Stopped before an answer.',
    failed: 'No answer:',
    steps: (count: number) => plural(count, 'step'),
    noModel: 'A follow-up question needs a model, and none is set up. An admin can add one under Models.',
  },
  zh: {
    title: '对话',
    you: '你的提问',
    colleague: '同事的提问',
    question: '继续追问',
    example: '继续追问，例如：每个 Pod 都有这个问题吗？',
    ask: '提问',
    stop: '停止',
    working: '正在处理',
    draft: '正在生成，尚未核实',
    stopped: '得到回答前已停止。',
    failed: '未能回答：',
    steps: (count) => `${count} 个步骤`,
    noModel: '追问需要模型，但尚未配置。管理员可在“模型”中添加。',
  },
});
