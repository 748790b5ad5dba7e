import { IconRobot } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/admin/agents',
    load: () => import('./AgentsPage'),
    permission: 'agents:manage',
    nav: { group: 'agent', order: 20, icon: IconRobot, label: { en: 'Agents', zh: '智能体' } },
  },
  { path: '/admin/agents/:id', load: () => import('./AgentPage'), permission: 'agents:manage' },
] satisfies Route[];
