import { IconChecklist } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/admin/checks',
    load: () => import('./ChecksPage'),
    permission: 'connections:manage',
    nav: { group: 'data', order: 22, icon: IconChecklist, label: { en: 'Checks', zh: '自定义检查' } },
  },
  { path: '/admin/checks/:id', load: () => import('./CheckPage'), permission: 'connections:manage' },
] satisfies Route[];
