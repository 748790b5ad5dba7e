import type { Route } from '../shell/route';

export default [
  { path: '/diagnostics/:id', load: () => import('./DiagnosisPage'), permission: 'diagnostics:read' },
] satisfies Route[];
