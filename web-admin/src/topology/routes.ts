import { IconTopologyStar3 } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/system',
    load: () => import('./TopologyPage'),
    permission: 'diagnostics:read',
    nav: { group: 'main', order: 35, icon: IconTopologyStar3, label: { en: 'System', zh: '系统' } },
  },
  { path: '/system/:id', load: () => import('./EntityPage'), permission: 'diagnostics:read' },
] satisfies Route[];
