import { defineText } from '../i18n';

export const useText = defineText({
  en: {
    title: 'Rules',
    diagnosing: 'Which incidents are diagnosed',
    diagnosingHint:
      'The first rule that fits an alert decides. Otherwise the default agent diagnoses all but info alerts.',
    addRule: 'Add a rule',
    match: 'Labels',
    matchHint:
      'As in Alertmanager: team=pay, env=~"prod|live", with != and !~ too. After =, * is any text. With none, the rule fits every alert.',
    minLevel: 'Severity at least',
    levels: { info: 'Info', warning: 'Warning', error: 'Error', critical: 'Critical' },
    action: 'Then',
    actions: { diagnose: 'Diagnose', skip: 'Skip' },
    agent: 'Agent',
    defaultAgent: 'The default agent',
    moveUp: 'Move up',
    hourlyCap: 'Automatic diagnoses an hour',
    hourlyCapHint: 'The last fifth is kept for critical incidents. Diagnoses started by hand do not count.',
    grouping: 'How alerts are grouped',
    groupingHint:
      'Alerts that begin within 15 minutes are one incident when they share a service, a host or a resource, or their services call each other.',
    groupBy: 'Also group by these labels',
    staleAfter: 'Minutes of silence before an alert is stale',
    staleAfterHint:
      'Keep this longer than the repeat interval of your senders. Those that never repeat, such as CloudWatch, are exempt.',
  },
  zh: {
    title: '规则',
    diagnosing: '诊断哪些事件',
    diagnosingHint: '由第一条匹配告警的规则决定。都不匹配时，默认智能体会诊断提示级别以外的所有告警。',
    addRule: '添加规则',
    match: '标签',
    matchHint:
      '写法同 Alertmanager：team=pay, env=~"prod|live"，也可用 != 和 !~。= 之后的 * 表示任意文本。留空则匹配所有告警。',
    minLevel: '最低级别',
    levels: { info: '提示', warning: '警告', error: '错误', critical: '严重' },
    action: '动作',
    actions: { diagnose: '诊断', skip: '跳过' },
    agent: '智能体',
    defaultAgent: '默认智能体',
    moveUp: '上移',
    hourlyCap: '每小时自动诊断上限',
    hourlyCapHint: '最后五分之一留给严重事件。手动发起的诊断不计入。',
    grouping: '告警如何归组',
    groupingHint: '15 分钟内开始的告警，若涉及同一服务、主机或资源，或其服务之间存在调用关系，则归为一个事件。',
    groupBy: '另按这些标签归组',
    staleAfter: '多少分钟没有消息后告警失效',
    staleAfterHint: '应大于发送方的重复间隔。CloudWatch 等从不重复发送的来源不受此限。',
  },
});
