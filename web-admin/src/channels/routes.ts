import { IconMessages, IconSend } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/admin/channels',
    load: () => import('./ChannelsPage'),
    permission: 'channels:manage',
    nav: { group: 'data', order: 40, icon: IconMessages, label: { en: 'Channels', zh: '通知渠道' } },
  },
  {
    path: '/admin/deliveries',
    load: () => import('./DeliveriesPage'),
    permission: 'channels:manage',
    nav: { group: 'data', order: 45, icon: IconSend, label: { en: 'Deliveries', zh: '投递记录' } },
  },
  { path: '/link-chat', load: () => import('./LinkChatPage') },
] satisfies Route[];
