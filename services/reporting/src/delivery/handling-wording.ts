import type { Language } from '@inquest/contracts';

const en = {
  acknowledge: 'Acknowledge',
  silence: 'Silence…',
  acknowledgedBy: (name: string) => `acknowledged by ${name}`,
  assignedTo: (name: string) => `assigned to ${name}`,
  silenced: (silenced: number, firing: number) =>
    silenced < firing ? `${silenced} of ${firing} silenced` : 'silenced, and still firing',

  offer: 'Silence these in Alertmanager? Each gets a silence with exactly these matchers.',
  leftOut: (count: number) => `${count} more cannot be silenced from Inquest.`,
  silenceFor: (hours: number) => `Silence for ${hours} h`,
  silencedUntil: (time: string) => `Silenced until ${time}. The incident stays open until its alerts end.`,
  answers: {
    forbidden: 'Your role in Inquest does not allow this.',
    over: 'This incident is resolved, or was merged into another.',
    nothing:
      'None of its alerts can be silenced: they have ended, are silenced already, or are in no Alertmanager that allows it.',
    tooMany: "Its labels are too many to show here. Silence it on the incident's page.",
    expired: 'That list is more than 15 minutes old. Press Silence on the card again.',
    failed: "This failed, in whole or in part. Try it on the incident's page, which says why.",
  },
};

export type Answer = keyof typeof en.answers;

const zh: typeof en = {
  acknowledge: '认领',
  silence: '静默…',
  acknowledgedBy: (name) => `由 ${name} 认领`,
  assignedTo: (name) => `已指派给 ${name}`,
  silenced: (silenced, firing) => (silenced < firing ? `${firing} 条中 ${silenced} 条已静默` : '已静默，但仍在触发'),

  offer: '要在 Alertmanager 中静默以下告警吗？每条告警各建一条静默，匹配条件如下。',
  leftOut: (count) => `另有 ${count} 条无法通过 Inquest 静默。`,
  silenceFor: (hours) => `静默 ${hours} 小时`,
  silencedUntil: (time) => `已静默至 ${time}。告警结束前，事件保持未解决。`,
  answers: {
    forbidden: '你在 Inquest 中的角色不能执行此操作。',
    over: '此事件已解决，或已合并到另一事件。',
    nothing: '没有可静默的告警：它们已结束、已被静默，或不在允许静默的 Alertmanager 中。',
    tooMany: '标签太多，无法在此显示。请在事件页面静默。',
    expired: '该列表已超过 15 分钟。请在卡片上重新点击“静默”。',
    failed: '操作全部或部分失败。请在事件页面重试并查看原因。',
  },
};

export const HANDLING_WORDING: Record<Language, typeof en> = { en, zh };
