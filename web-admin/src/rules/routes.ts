import { IconFilter } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/admin/rules',
    load: () => import('./RulesPage'),
    permission: 'alerts:manage',
    nav: { group: 'data', order: 30, icon: IconFilter, label: { en: 'Rules', zh: '规则' } },
  },
] satisfies Route[];
