import { IconBell } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/alerts',
    load: () => import('./AlertsPage'),
    permission: 'alerts:read',
    nav: { group: 'main', order: 20, icon: IconBell, label: { en: 'Alerts', zh: '告警' } },
  },
] satisfies Route[];
