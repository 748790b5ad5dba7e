import { IconPlayerTrackPrev } from '@tabler/icons-react';
import type { Route } from '../shell/route';

const load = (): ReturnType<Route['load']> => import('./BacktestPage');

export default [
  {
    path: '/backtests',
    load,
    permission: 'diagnostics:read',
    nav: { group: 'main', order: 55, icon: IconPlayerTrackPrev, label: { en: 'Backtest', zh: '回测' } },
  },
  { path: '/backtests/:id', load, permission: 'diagnostics:read' },
] satisfies Route[];
