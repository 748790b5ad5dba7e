import type { Language } from '@inquest/contracts';

const en = {
  alert: (name: string) => `Alert: ${name}`,
  relatedAlerts: (count: number) => `${count} related alerts`,
  question: 'The question',
  retrieval: 'Runbook search',
  nothingRetrieved: 'No document matched.',
  discovery: 'Tool discovery',
  noTools: 'No connection offers a tool to this diagnosis.',
  changes: 'Recorded changes',
  noChanges: 'No change was recorded in this window.',
  systemModel: 'The model of the system',
  noEntity: 'The model of the system has no entity of that name.',
  snapshot: 'Uploaded snapshot',
};

const zh: typeof en = {
  alert: (name) => `告警：${name}`,
  relatedAlerts: (count) => `${count} 条相关告警`,
  question: '问题',
  retrieval: '运行手册检索',
  nothingRetrieved: '没有匹配的文档。',
  discovery: '工具发现',
  noTools: '没有连接为本次诊断提供工具。',
  changes: '已记录的变更',
  noChanges: '此时间范围内没有记录任何变更。',
  systemModel: '系统模型',
  noEntity: '系统模型中没有这个名称的实体。',
  snapshot: '上传的快照',
};

export const STEP_WORDING: Record<Language, typeof en> = { en, zh };
