import { defineText } from '../i18n';

export const REASONS = ['WRONG_RESULT', 'SLOW_RESPONSE', 'NOT_SOLVED', 'OTHER', 'NO_REASON'] as const;

export const useVoteText = defineText({
  en: {
    thumbsDown: 'Thumbs down',
    title: 'What was wrong?',
    reason: 'Reason',
    reasons: {
      WRONG_RESULT: 'Wrong result',
      SLOW_RESPONSE: 'Too slow',
      NOT_SOLVED: 'Did not solve it',
      OTHER: 'Something else',
      NO_REASON: 'No reason given',
    },
    comment: 'Comment (optional)',
    disclosure:
      'Admins who review feedback will see this question, its answer and the tools that were called, even if the diagnosis is private.',
    send: 'Send',
  },
  zh: {
    thumbsDown: '点踩',
    title: '哪里有问题？',
    reason: '原因',
    reasons: {
      WRONG_RESULT: '结果错误',
      SLOW_RESPONSE: '响应太慢',
      NOT_SOLVED: '没有解决问题',
      OTHER: '其他',
      NO_REASON: '未说明原因',
    },
    comment: '补充说明（可选）',
    disclosure: '审核反馈的管理员将看到这个问题、回答以及调用过的工具，即使诊断是私有的。',
    send: '提交',
  },
});
