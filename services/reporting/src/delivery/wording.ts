import type { Incident, Language, SeverityLevel, SkipReason } from '@inquest/contracts';

const en = {
  levels: { info: 'Info', warning: 'Warning', error: 'Error', critical: 'Critical' } satisfies Record<
    SeverityLevel,
    string
  >,
  statuses: { open: 'Open', acknowledged: 'Acknowledged', resolved: 'Resolved', merged: 'Merged' } satisfies Record<
    Incident['status'],
    string
  >,
  stale: 'Closed as stale',
  alerts: (firing: number, all: number) => `${firing} of ${all} ${all === 1 ? 'alert' : 'alerts'} firing`,
  since: (time: string) => `since ${time}`,
  merged: 'This was merged into another incident.',
  notDiagnosed: 'Not diagnosed yet.',
  skipped: {
    already_firing: 'Not diagnosed: it was already firing when its source was added.',
    info: 'Not diagnosed: it is only information.',
    rule: 'Not diagnosed: a rule skips it.',
    hourly_cap: 'Not diagnosed: the hourly cap was reached.',
    flapping: 'Not diagnosed again: it is flapping. Inquest looks again if it lasts.',
    failed: 'Its diagnosis could not be started.',
  } satisfies Record<SkipReason, string>,
  diagnosing: 'Diagnosing…',
  firstVerdict: 'This is a first verdict. Inquest is still checking.',
  stopped: 'The diagnosis was stopped.',
  partial: 'Some data could not be read, so this may be incomplete.',
  alertsRunbook: (address: string) => `The alert names this runbook: ${address}`,
  openDiagnosis: 'Open the diagnosis',
  openIncident: 'Open the incident',
  openIncidents: 'Open the incidents',
  openConsole: 'Open Inquest',
  vote: (count: number) => (count ? `👎 ${count}` : '👎'),

  answering: 'Looking into it…',
  answer: 'Inquest has answered',
  noAnswer: 'Inquest could not answer. The diagnosis says why.',
  commandElsewhere: '(Open the diagnosis to copy the command.)',
  more: (count: number) => `${count} more in Inquest.`,
  overflow: (count: number) => `${count} more ${count === 1 ? 'incident' : 'incidents'}`,
  overflowHint: 'So many came at once that these got no card of their own.',
  test: 'Inquest is connected',
  testHint: (name: string) => `This is a test of the channel ${name}. Incidents will be posted here.`,

  refusals: {
    unlinked:
      'To ask Inquest or act on an incident from here, link your account and then try again. The link is yours alone, and lasts 15 minutes.',
    forbidden: 'Your role in Inquest does not include asking questions.',
    no_diagnosis: 'This incident has no diagnosis to ask about. Start one from its page.',
    no_model: 'A follow-up question needs a model, and none is set up. An admin can add one under Models.',
    busy: 'Inquest is still working on this incident. Ask again when it has finished.',
    too_long: 'A question has at most 8,000 characters.',
    failed: 'Inquest could not take this question. Ask it on the page of the diagnosis.',
  },
  linkAccount: 'Link my account',
};

export type ChatWording = typeof en;
export type RefusalReason = keyof ChatWording['refusals'];

const zh: ChatWording = {
  levels: { info: '提示', warning: '警告', error: '错误', critical: '严重' },
  statuses: { open: '未处理', acknowledged: '已认领', resolved: '已解决', merged: '已合并' },
  stale: '因长时间无更新而关闭',
  alerts: (firing, all) => `${all} 条告警中 ${firing} 条触发中`,
  since: (time) => `始于 ${time}`,
  merged: '此事件已合并到另一事件。',
  notDiagnosed: '尚未诊断。',
  skipped: {
    already_firing: '未诊断：添加告警源时它已在触发。',
    info: '未诊断：仅为提示级别。',
    rule: '未诊断：被规则跳过。',
    hourly_cap: '未诊断：已达每小时上限。',
    flapping: '未再次诊断：它在反复触发。若持续触发，Inquest 会再次诊断。',
    failed: '诊断未能启动。',
  },
  diagnosing: '诊断中…',
  firstVerdict: '这是初步结论，Inquest 仍在核查。',
  stopped: '诊断已停止。',
  partial: '部分数据未能读取，结论可能不完整。',
  alertsRunbook: (address) => `告警给出的运行手册：${address}`,
  openDiagnosis: '查看诊断',
  openIncident: '查看事件',
  openIncidents: '查看事件列表',
  openConsole: '打开 Inquest',
  vote: en.vote,

  answering: '正在查看…',
  answer: 'Inquest 已回答',
  noAnswer: 'Inquest 未能回答，原因见诊断页面。',
  commandElsewhere: '（请打开诊断复制命令。）',
  more: (count) => `另有 ${count} 条，请在 Inquest 中查看。`,
  overflow: (count) => `另有 ${count} 个事件`,
  overflowHint: '同时发生的事件过多，这些事件没有单独的卡片。',
  test: 'Inquest 已连接',
  testHint: (name) => `这是渠道 ${name} 的测试消息。事件将发送到这里。`,

  refusals: {
    unlinked: '要在这里向 Inquest 提问或处理事件，请先关联账号，然后再试一次。链接仅供你本人使用，15 分钟内有效。',
    forbidden: '你在 Inquest 中的角色不能提问。',
    no_diagnosis: '此事件还没有可追问的诊断。请在事件页面发起诊断。',
    no_model: '追问需要模型，但尚未配置。管理员可在“模型”中添加。',
    busy: 'Inquest 仍在处理此事件，请在完成后再问。',
    too_long: '问题最多 8,000 个字符。',
    failed: 'Inquest 未能受理此问题。请在诊断页面提问。',
  },
  linkAccount: '关联我的账号',
};

export const CHAT_WORDING: Record<Language, ChatWording> = { en, zh };
