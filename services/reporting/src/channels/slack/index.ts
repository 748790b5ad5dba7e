import { requiredSetting, type Kind } from '../kind';
import { toSlack, type SlackMessage } from './blocks';
import { listen } from './socket';
import { send, sendPrivately } from './web-api';

const MANIFEST = `display_information:
  name: Inquest
  description: Posts incidents with their likely cause and its evidence
features:
  bot_user:
    display_name: Inquest
oauth_config:
  scopes:
    bot: [chat:write, channels:history, groups:history]
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events: [message.channels, message.groups]`;

export const slack: Kind<SlackMessage> = {
  name: 'slack',
  label: 'Slack',
  fields: [
    {
      name: 'botToken',
      label: { en: 'Bot token', zh: '机器人令牌' },
      required: true,
      secret: true,
      shape: [/^xoxb-[\w-]+$/, 'must be the Bot User OAuth Token, which starts with xoxb-'],
    },
    {
      name: 'appToken',
      label: { en: 'App-level token', zh: '应用级令牌' },
      required: true,
      secret: true,
      shape: [/^xapp-\d+-\w+-[\w-]+$/, 'must be an app-level token, which starts with xapp-1-'],
    },
    {
      name: 'channel',
      label: { en: 'Channel ID', zh: '频道 ID' },
      hint: {
        en: "At the foot of the channel's details, such as C0123456789.",
        zh: '位于频道详情底部，如 C0123456789。',
      },
      required: true,
      shape: [/^[CG][A-Z\d]{2,30}$/, "must be the channel's ID, such as C0123456789, and not its name"],
    },
    {
      name: 'mention',
      label: { en: 'Mention', zh: '提醒对象' },
      hint: {
        en: '@here, @channel, or the ID of a person or user group.',
        zh: '@here、@channel，或成员、用户组的 ID。',
      },
      shape: [
        /^(?:@here|@channel|[UWS][A-Z\d]{2,30})$/,
        'must be @here, @channel, or an ID that starts with U, W or S',
      ],
    },
    { name: 'url', label: { en: 'API address', zh: 'API 地址' }, default: 'https://slack.com/api' },
  ],
  guide: [
    {
      en: 'At api.slack.com/apps, choose Create New App, then From a manifest, and paste the YAML below.',
      zh: '在 api.slack.com/apps 选择 Create New App，再选 From a manifest，粘贴下方的 YAML。',
    },
    {
      en: 'Under Basic Information, generate an app-level token with the scope connections:write.',
      zh: '在 Basic Information 中生成应用级令牌，权限范围为 connections:write。',
    },
    {
      en: 'Under Install App, install it and copy the bot token.',
      zh: '在 Install App 中安装应用，并复制机器人令牌。',
    },
    { en: 'In the channel, type /invite @Inquest.', zh: '在频道中输入 /invite @Inquest。' },
  ],
  snippet: MANIFEST,
  target: (settings) => requiredSetting(settings, 'channel'),
  render: toSlack,
  send,
  room: true,
  chat: {
    // A token has the form xapp-1-<app id>-<secret>.
    appId: (settings) => requiredSetting(settings, 'appToken').replace(/^xapp-\d+-(\w+)-.*$/, '$1'),
    listen,
    sendPrivately: (link, to, message) => sendPrivately(link, to, toSlack(message, link.settings)),
  },
};
