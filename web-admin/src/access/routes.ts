import { IconBuilding, IconHistory, IconKey, IconShieldLock, IconUsers } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  { path: '/account', load: () => import('./AccountPage') },
  {
    path: '/admin/people',
    load: () => import('./PeoplePage'),
    permission: 'people:manage',
    nav: { group: 'access', order: 10, icon: IconUsers, label: { en: 'People', zh: '成员' } },
  },
  {
    path: '/admin/roles',
    load: () => import('./RolesPage'),
    permission: 'people:manage',
    nav: { group: 'access', order: 20, icon: IconShieldLock, label: { en: 'Roles', zh: '角色' } },
  },
  {
    path: '/admin/keys',
    load: () => import('./KeysPage'),
    permission: 'people:manage',
    nav: { group: 'access', order: 30, icon: IconKey, label: { en: 'API keys', zh: 'API 密钥' } },
  },
  {
    path: '/admin/audit',
    load: () => import('./AuditPage'),
    permission: 'audit:read',
    nav: { group: 'access', order: 40, icon: IconHistory, label: { en: 'Audit log', zh: '审计日志' } },
  },
  {
    path: '/admin/workspace',
    load: () => import('./WorkspacePage'),
    permission: 'settings:manage',
    nav: { group: 'system', order: 10, icon: IconBuilding, label: { en: 'Workspace', zh: '工作区' } },
  },
] satisfies Route[];
