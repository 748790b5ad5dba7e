import type { Kind } from '../kind';
import { toTeams } from './card';

/** A workflow's webhook. It only posts, and does not say what it posted. */
export const teams: Kind<object> = {
  name: 'teams',
  label: 'Microsoft Teams',
  fields: [{ name: 'url', label: { en: "Workflow's address", zh: '工作流地址' }, required: true, secret: true }],
  guide: [
    {
      en: "In the menu of the Teams channel, choose Workflows, and then the template that posts a webhook's alerts to a channel.",
      zh: '在 Teams 频道的菜单中选择“工作流”，再选择将 Webhook 警报发送到频道的模板。',
    },
    {
      en: 'Save the workflow, and copy its whole address. The sig at its end is the credential.',
      zh: '保存工作流并复制完整地址，其末尾的 sig 即为凭据。',
    },
    {
      en: "Teams accepts a request before the workflow runs. If a test does not appear, look at the workflow's run history.",
      zh: 'Teams 会在工作流运行之前接受请求。若未看到测试消息，请查看工作流的运行历史。',
    },
  ],
  target: ({ url }) => new URL(url).host,
  render: toTeams,
  room: true,

  milestones({ data, tone }) {
    // The notice of held cards is posted once, since its count changes with each of them.
    if (!data) return ['posted'];
    const { status } = data.incident;
    // The tone changes when it becomes critical, and when its cause proves to outlast its alerts.
    return [status === 'acknowledged' ? 'open' : status, tone, data.diagnosis?.headline ?? null];
  },

  async send({ egress, target, signal }, json, { key }) {
    await egress.http(target).request('', { json, signal, redirect: 'manual' });
    return key;
  },
};
