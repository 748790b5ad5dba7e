import type { Route } from '../shell/route';

export default [{ path: '/start', load: () => import('./StartPage') }] satisfies Route[];
