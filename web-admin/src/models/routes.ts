import { IconChartBar, IconSparkles } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/admin/models',
    load: () => import('./ModelsPage'),
    permission: 'models:manage',
    nav: { group: 'agent', order: 10, icon: IconSparkles, label: { en: 'Models', zh: '模型' } },
  },
  {
    path: '/admin/usage',
    load: () => import('./UsagePage'),
    permission: 'usage:read',
    nav: { group: 'agent', order: 40, icon: IconChartBar, label: { en: 'Usage', zh: '用量' } },
  },
] satisfies Route[];
