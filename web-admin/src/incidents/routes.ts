import { IconFlame } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/',
    load: () => import('./IncidentsPage'),
    permission: 'alerts:read',
    nav: { group: 'main', order: 10, icon: IconFlame, label: { en: 'Incidents', zh: '事件' } },
  },
  { path: '/incidents/:id', load: () => import('./IncidentPage'), permission: 'alerts:read' },
] satisfies Route[];
