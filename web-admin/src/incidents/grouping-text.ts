import { defineText } from '../i18n';

export const useGroupingText = defineText({
  en: {
    sameCause: 'Incidents with the same cause',
    relations: {
      merged: 'Merged into this one.',
      handled: 'Linked and not merged, as a person has already handled one of the two.',
      owners: 'Linked and not merged, as their owners differ and the dependency is only assumed.',
      scope: 'Linked and not merged, as their clusters or environments differ.',
    },
    undo: 'Undo the merge',
    undoOf: (title: string) => `Undo the merge of ${title}`,
    stale: 'This earlier verdict is no longer current, as the alerts have changed since.',
    changed: 'The verdict has changed. It was:',
    looksAgain: 'If it is still open, Inquest looks again at',
  },
  zh: {
    sameCause: '原因相同的事件',
    relations: {
      merged: '已合并到此事件。',
      handled: '仅关联而未合并：其中一个已有人处理。',
      owners: '仅关联而未合并：二者归属不同，且依赖关系只是推测。',
      scope: '仅关联而未合并：二者的集群或环境不同。',
    },
    undo: '撤销合并',
    undoOf: (title) => `撤销合并 ${title}`,
    stale: '此前的结论已过时，此后告警已有变化。',
    changed: '结论已改变。原结论：',
    looksAgain: '若仍未解决，Inquest 将再次诊断，时间为',
  },
});
