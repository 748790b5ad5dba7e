import { IconBook2, IconNotebook } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/knowledge',
    load: () => import('./KnowledgePage'),
    permission: 'knowledge:read',
    nav: { group: 'main', order: 40, icon: IconBook2, label: { en: 'Knowledge', zh: '知识库' } },
  },
  { path: '/knowledge/:baseId', load: () => import('./BasePage'), permission: 'knowledge:read' },
  { path: '/knowledge/:baseId/documents/:id', load: () => import('./DocumentPage'), permission: 'knowledge:read' },
  {
    path: '/cases',
    load: () => import('./CasesPage'),
    permission: 'knowledge:read',
    nav: { group: 'main', order: 50, icon: IconNotebook, label: { en: 'Cases', zh: '案例' } },
  },
] satisfies Route[];
