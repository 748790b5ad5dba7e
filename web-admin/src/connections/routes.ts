import { IconPlug } from '@tabler/icons-react';
import type { Route } from '../shell/route';

const list = (): ReturnType<Route['load']> => import('./ConnectionsPage');
const one = (): ReturnType<Route['load']> => import('./ConnectionPage');

export default [
  {
    path: '/admin/connections',
    load: list,
    permission: 'connections:manage',
    nav: { group: 'data', order: 20, icon: IconPlug, label: { en: 'Connections', zh: '连接' } },
  },
  { path: '/admin/connections/:id', load: one, permission: 'connections:manage' },
  {
    path: '/connections',
    load: list,
    permission: 'connections:read',
    nav: { group: 'main', order: 70, icon: IconPlug, label: { en: 'My connections', zh: '我的连接' } },
  },
  { path: '/connections/:id', load: one, permission: 'connections:read' },
] satisfies Route[];
