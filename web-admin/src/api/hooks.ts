import type { CallOptions, InquestClient } from '@inquest/client';
import type { HttpOperationName, Page, Request } from '@inquest/contracts';
import { notifications } from '@mantine/notifications';
import {
  keepPreviousData,
  useMutation,
  useQuery,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useState } from 'react';
import { useErrorText } from './error-text';
import { client, readAgain } from './client';

type Result<Name extends HttpOperationName> = Awaited<ReturnType<InquestClient[Name]>>;
type QueryOptions<Name extends HttpOperationName> = Omit<UseQueryOptions<Result<Name>>, 'queryKey' | 'queryFn'>;
type ListName = { [Name in HttpOperationName]: Result<Name> extends Page<unknown> ? Name : never }[HttpOperationName];
type ItemOf<Name extends ListName> = Result<Name> extends Page<infer Item> ? Item : never;

function call<Name extends HttpOperationName>(
  name: Name,
  input: unknown,
  options?: CallOptions,
): Promise<Result<Name>> {
  return (client[name] as (input: unknown, options?: CallOptions) => Promise<Result<Name>>)(input, options);
}

/** Reads an operation. Its query key is `[name, input]`. */
export function useApi<Name extends HttpOperationName>(
  name: Name,
  input: Request<Name>,
  options: QueryOptions<Name> = {},
): UseQueryResult<Result<Name>> {
  return useQuery({ queryKey: [name, input], queryFn: ({ signal }) => call(name, input, { signal }), ...options });
}

export interface Paged<Item, Reply = Page<Item>> {
  query: UseQueryResult<Reply>;
  pageNumber: number;
  previous?: () => void;
  next?: () => void;
}

/** Reads a list a page at a time. A new filter goes back to the first page. */
export function usePaged<Name extends ListName>(
  name: Name,
  input: Request<Name>,
  options: QueryOptions<Name> = {},
): Paged<ItemOf<Name>, Result<Name>> {
  const filter = JSON.stringify(input);
  const [trail, setTrail] = useState({ filter, cursors: [] as string[] });
  const cursors = trail.filter === filter ? trail.cursors : [];
  const query = useApi(
    name,
    { ...input, cursor: cursors.at(-1) },
    { placeholderData: keepPreviousData as never, ...options },
  );
  const nextCursor = query.isPlaceholderData ? null : (query.data as Page<unknown> | undefined)?.nextCursor;
  return {
    query,
    pageNumber: cursors.length + 1,
    previous: cursors.length > 0 ? () => setTrail({ filter, cursors: cursors.slice(0, -1) }) : undefined,
    next: nextCursor ? () => setTrail({ filter, cursors: [...cursors, nextCursor] }) : undefined,
  };
}

export type Action<Name extends HttpOperationName> = UseMutationResult<Result<Name>, Error, Request<Name>>;

interface ActionOptions<Output, Input> {
  onSuccess?: (result: Output, input: Input) => void;
  /** Shown in a toast after a success. */
  done?: string;
  /** The caller shows the error itself, as `Form` does, so no toast is shown. */
  inline?: boolean;
  /** False for an action that changes nothing on the screen, such as a test. */
  refresh?: boolean;
}

/** Calls an operation that changes something, then reads again whatever is on the screen. */
export function useAction<Name extends HttpOperationName>(
  name: Name,
  options?: ActionOptions<Result<Name>, Request<Name>>,
): Action<Name> {
  return useWork((input: Request<Name>) => call(name, input), options);
}

/** `useAction`, for work that is more than one call. */
export function useWork<Output, Input>(
  work: (input: Input) => Promise<Output>,
  { onSuccess, done, inline, refresh = true }: ActionOptions<Output, Input> = {},
): UseMutationResult<Output, Error, Input> {
  const errorText = useErrorText();
  return useMutation({
    mutationFn: (input: Input) => work(input),
    onSuccess(result, input) {
      if (done) notifications.show({ message: done, withCloseButton: false, role: 'status' });
      onSuccess?.(result, input);
      // The refresh is delayed, so that a page that the action has just left does not ask for something that is now
      // gone.
      if (refresh) setTimeout(() => void readAgain());
    },
    onError(error) {
      if (!inline)
        notifications.show({ color: 'red', message: errorText(error), autoClose: 8000, withCloseButton: false });
    },
  });
}
