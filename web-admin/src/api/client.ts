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
    // Inquest often runs on this very machine, where the browser's idea of being offline says nothing.
    queries: {
      networkMode: 'always',
      refetchOnReconnect: true,
      retry: (count, error) => count < 1 && !isRefusal(error),
    },
    mutations: { networkMode: 'always' },
  },
});
