import type { Route } from '../shell/route';

export default [{ path: '/new', load: () => import('./AskPage'), permission: 'diagnostics:write' }] satisfies Route[];
