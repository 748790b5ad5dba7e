import type { Connection } from '@inquest/contracts';
import { useLocation } from 'wouter';

/** The same pages serve the workspace's connections under `/admin`, and a person's own outside it. */
export function usePlace(): { owner: Connection['owner']; base: string } {
  const [path] = useLocation();
  return path.startsWith('/admin')
    ? { owner: 'workspace', base: '/admin/connections' }
    : { owner: 'personal', base: '/connections' };
}
