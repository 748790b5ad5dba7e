import { ApiError } from '@inquest/client';
import type { Me, Permission } from '@inquest/contracts';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { createContext, useContext } from 'react';
import { required } from '../required';
import { client, SESSION_KEY } from './client';

export type Session = Me;
export const SessionContext = createContext<Session | null>(null);

/** Its data is null when nobody is signed in. */
export function useSessionQuery(): UseQueryResult<Session | null> {
  return useQuery({
    queryKey: SESSION_KEY,
    queryFn: () =>
      client.getMe().catch((error: unknown) => {
        if (error instanceof ApiError && error.status === 401) return null;
        throw error;
      }),
  });
}

/** Returns who is signed in. Every feature's page is shown only to a signed-in person. */
export const useSession = (): Session => required(useContext(SessionContext), 'the session');

export function useCan(): (permission: Permission) => boolean {
  const { permissions } = useSession();
  return (permission) => permissions.includes(permission);
}

/** Loads a page of the console afresh, so that nothing read as one person or workspace is shown to the next. */
export function startAt(path: string): void {
  const target = new URL(path, location.origin);
  history.replaceState(null, '', target.origin === location.origin ? target : '/');
  location.reload();
}
