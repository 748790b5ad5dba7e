import { ApiError, createClient } from '@inquest/client';
import { QueryCache, QueryClient } from '@tanstack/react-query';

export const client = createClient({ url: '' });
export const SESSION_KEY = ['session'];

const isRefusal = (error: Error): boolean => error instanceof ApiError && error.status < 500;

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error) {
      if (error instanceof ApiError && error.status === 401)
        void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
    },
  }),
  defaultOptions: {
    // Inquest often runs on the same machine as the browser, so requests are made even when the browser is offline.
    queries: {
      networkMode: 'always',
      refetchOnReconnect: true,
      retry: (count, error) => count < 1 && !isRefusal(error),
    },
    mutations: { networkMode: 'always' },
  },
});

/** Reads again whatever is on the screen, after a change. */
export async function readAgain(): Promise<void> {
  // Invalidating alone would wait for a first load that is under way, and keep what it read before the change.
  await queryClient.cancelQueries({ type: 'active', predicate: ({ state }) => state.data === undefined });
  await queryClient.invalidateQueries();
}
