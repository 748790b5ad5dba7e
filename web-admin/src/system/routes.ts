import { IconHeartbeat } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/admin/system',
    load: () => import('./SystemPage'),
    permission: 'system:manage',
    nav: { group: 'system', order: 20, icon: IconHeartbeat, label: { en: 'System health', zh: '系统状态' } },
  },
] satisfies Route[];
