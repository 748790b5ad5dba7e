import type { Kind } from '../kind';
import { toNote, verdictOf, type Note } from './note';
import { check, send } from './rest-api';

/** Adds the verdict as a note to the PagerDuty incidents that an incident's alerts came from. */
export const pagerduty: Kind<Note> = {
  name: 'pagerduty',
  label: 'PagerDuty',
  // A note pages nobody, so it is added for incidents of every severity.
  minLevel: 'info',
  fields: [
    {
      name: 'apiKey',
      label: { en: 'REST API key', zh: 'REST API 密钥' },
      required: true,
      secret: true,
      shape: [/^[\x21-\x7e]+$/, 'must be the key alone, with no spaces'],
    },
    {
      name: 'from',
      label: { en: "Author's e-mail address", zh: '作者邮箱' },
      hint: { en: 'Of the PagerDuty user in whose name notes are added.', zh: '备注将以该 PagerDuty 用户的名义添加。' },
      required: true,
      shape: [/^[\w.+'-]+@[\w.-]+$/, 'must be an e-mail address'],
    },
    {
      name: 'url',
      label: { en: 'API address', zh: 'API 地址' },
      hint: { en: 'In the EU, https://api.eu.pagerduty.com.', zh: '欧盟区请填 https://api.eu.pagerduty.com。' },
      default: 'https://api.pagerduty.com',
    },
  ],
  guide: [
    {
      en: "Have PagerDuty's webhook send its incidents to Inquest, under Alert sources. Only those get a note.",
      zh: '先在“告警源”中让 PagerDuty 的 Webhook 将事件发送到 Inquest，只有这些事件会收到备注。',
    },
    {
      en: 'In PagerDuty, under Integrations, then API Access Keys, create a key that is not read-only.',
      zh: '在 PagerDuty 的 Integrations → API Access Keys 中创建一个非只读的密钥。',
    },
  ],
  target: ({ url }) => new URL(url).host,
  render: toNote,
  originsView: 'v_pagerduty_incidents',

  milestones(message) {
    const verdict = verdictOf(message);
    return verdict && message.originIds?.length ? [verdict, message.originIds.join()] : [];
  },
  send,
  check,
};
