import { requiredSetting, type Kind } from '../kind';
import { toCard, type Card } from './card';
import { post, send } from './open-api';
import { listen } from './socket';

const SCOPES = ['im:message:send_as_bot', 'im:message.group_at_msg:readonly', 'im:message.group_msg'];

export const feishu: Kind<Card> = {
  name: 'feishu',
  label: 'Feishu / Lark',
  fields: [
    {
      name: 'appId',
      label: { en: 'App ID', zh: 'App ID' },
      required: true,
      shape: [/^cli_[\da-f]{16}$/i, 'must be cli_ and then 16 hexadecimal digits'],
    },
    { name: 'appSecret', label: { en: 'App secret', zh: 'App Secret' }, required: true, secret: true },
    {
      name: 'chatId',
      label: { en: 'Chat ID', zh: '群 ID' },
      hint: { en: "In the group's settings. It starts with oc_.", zh: '位于群设置中，以 oc_ 开头。' },
      required: true,
      shape: [/^oc_\w{1,64}$/, "must be the group's ID, which starts with oc_"],
    },
    {
      name: 'mention',
      label: { en: 'Mention', zh: '提醒对象' },
      hint: { en: "all, or a person's open ID.", zh: 'all，或某位成员的 open ID。' },
      shape: [/^(?:all|ou_\w{1,64})$/, 'must be all, or an open ID that starts with ou_'],
    },
    {
      name: 'url',
      label: { en: 'API address', zh: 'API 地址' },
      hint: { en: 'For Lark, https://open.larksuite.com.', zh: 'Lark 请填 https://open.larksuite.com。' },
      default: 'https://open.feishu.cn',
    },
  ],
  guide: [
    {
      en: 'At open.feishu.cn/app, create a custom app and add the Bot feature.',
      zh: '在 open.feishu.cn/app 创建企业自建应用，并添加机器人能力。',
    },
    { en: 'Under Permissions & Scopes, import the JSON below.', zh: '在“权限管理”中批量导入下方的 JSON。' },
    {
      en: 'Save this channel first: Feishu offers the next step only while Inquest is connected.',
      zh: '先保存此渠道：只有 Inquest 已连接时，飞书才允许下一步。',
    },
    {
      en: 'Under Events & Callbacks, choose the persistent connection for both. Add the event im.message.receive_v1 and the callback card.action.trigger.',
      zh: '在“事件与回调”中，两者都选择长连接。添加事件 im.message.receive_v1 和回调 card.action.trigger。',
    },
    { en: 'Publish the app, and add its bot to the group.', zh: '发布应用，并把机器人加入群。' },
  ],
  snippet: JSON.stringify({ scopes: { tenant: SCOPES, user: [] } }, null, 2),
  target: (settings) => requiredSetting(settings, 'chatId'),
  render: toCard,
  send,
  room: true,
  chat: {
    appId: (settings) => requiredSetting(settings, 'appId'),
    listen,
    // A thread has no message that only one person sees, so this goes to their own chat with the bot.
    async sendPrivately(link, { chatUserId }, message) {
      await post(link, 'open_id', chatUserId, toCard(message, link.settings));
    },
  },
};
