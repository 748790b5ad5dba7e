import { IconHistory } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/diagnostics',
    load: () => import('./HistoryPage'),
    permission: 'diagnostics:read',
    nav: { group: 'main', order: 30, icon: IconHistory, label: { en: 'History', zh: '诊断历史' } },
  },
] satisfies Route[];
