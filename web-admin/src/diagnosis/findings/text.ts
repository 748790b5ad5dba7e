import { defineText } from '../../i18n';

export const useText = defineText({
  en: {
    metrics: 'Findings',
    logs: 'Log patterns',
    spans: 'Slow or failing spans',
    commits: 'Commits',
    onset: 'onset',
    normal: 'Normal range',
    onsetKey: 'Onset',
    change: 'Change',
    threshold: 'Threshold',
    cause: 'cause',
    examples: 'Examples',
    directions: { up: 'More', down: 'Fewer', new: 'New', gone: 'Gone' },
  },
  zh: {
    metrics: '发现',
    logs: '日志模式',
    spans: '变慢或失败的调用',
    commits: '提交',
    onset: '起点',
    normal: '正常范围',
    onsetKey: '异常起点',
    change: '变更',
    threshold: '阈值',
    cause: '原因',
    examples: '示例',
    directions: { up: '增多', down: '减少', new: '新出现', gone: '消失' },
  },
});
