import { IconChartDots } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/overview',
    load: () => import('./OverviewPage'),
    permission: 'diagnostics:read',
    nav: { group: 'main', order: 60, icon: IconChartDots, label: { en: 'Overview', zh: '概览' } },
  },
] satisfies Route[];
