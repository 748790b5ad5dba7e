import { IconClockX } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/admin/retention',
    load: () => import('./RetentionPage'),
    permission: 'settings:manage',
    nav: { group: 'system', order: 15, icon: IconClockX, label: { en: 'Retention', zh: '数据保留' } },
  },
] satisfies Route[];
