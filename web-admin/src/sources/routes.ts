import { IconAntenna } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/admin/sources',
    load: () => import('./SourcesPage'),
    permission: 'alerts:manage',
    nav: { group: 'data', order: 10, icon: IconAntenna, label: { en: 'Alert sources', zh: '告警源' } },
  },
] satisfies Route[];
