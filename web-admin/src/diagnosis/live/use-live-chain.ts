import type { SequencedEvent } from '@inquest/client';
import { useDocumentVisibility } from '@mantine/hooks';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { client } from '../../api';
import { applyEvents, draftOf, type Chain } from './apply-events';
import { readChain } from './read-chain';

/** The stream ends when nothing is running. It is opened again after this long, to notice a colleague's follow-up. */
const IDLE_MS = 10_000;
const RETRY_MS = 2000;
const REREAD_AFTER = new Set(['verdict', 'hypotheses', 'complete']);

export interface LiveChain {
  query: UseQueryResult<Chain>;
  chain: Chain | undefined;
  /** The reply that is being written. */
  draft: string;
  connected: boolean;
}

export function useLiveChain(id: string): LiveChain {
  const [received, setReceived] = useState<SequencedEvent[]>([]);
  /** The same without the deltas, which change nothing but the draft. */
  const [sequenced, setSequenced] = useState<SequencedEvent[]>([]);
  const [connected, setConnected] = useState(true);
  const needed = sequenced.findLast(({ event }) => REREAD_AFTER.has(event.type))?.sequence ?? 0;
  const query = useQuery({
    queryKey: ['getEvidenceChain', { id }],
    queryFn: ({ client: cache, queryKey, signal }) => readChain(id, cache.getQueryData<Chain>(queryKey), signal),
    refetchInterval: ({ state }) =>
      state.error && state.data && state.data.task.lastSequence < needed ? RETRY_MS : false,
  });
  const { data: stored, refetch } = query;
  useEffect(() => {
    if (needed) void refetch();
  }, [needed, refetch]);

  const lastSeen = useEffectEvent(() => Math.max(stored?.task.lastSequence ?? 0, sequenced.at(-1)?.sequence ?? 0));
  // A browser allows six connections to a host, so hidden tabs would starve the one in use.
  const watching = useDocumentVisibility() === 'visible' && stored !== undefined;
  const turn = stored?.messages.findLast(({ role }) => role === 'user')?.id;

  useEffect(() => {
    if (!watching) return;
    const stop = new AbortController();
    const pending: SequencedEvent[] = [];
    let after = lastSeen();
    let frame = 0;
    let idling: ReturnType<typeof setTimeout> | undefined;
    const flush = (): void => {
      const batch = pending.splice(0);
      setReceived((earlier) => [...earlier, ...batch]);
      const numbered = batch.filter(({ sequence }) => sequence);
      if (numbered.length > 0) setSequenced((earlier) => [...earlier, ...numbered]);
    };
    const follow = async (): Promise<void> => {
      try {
        for await (const item of client.follow(id, { after, signal: stop.signal, onConnection: setConnected })) {
          if (stop.signal.aborted) return;
          after = item.sequence ?? after;
          // A burst of events is drawn once.
          if (pending.push(item) === 1) frame = requestAnimationFrame(flush);
        }
        if (!stop.signal.aborted) idling = setTimeout(follow, IDLE_MS);
      } catch {
        // The stream was refused, because the diagnosis was deleted or made private, or the session ended. Reading it
        // again shows which.
        void refetch();
      }
    };
    void follow();
    return () => {
      stop.abort();
      cancelAnimationFrame(frame);
      clearTimeout(idling);
    };
  }, [id, watching, turn, refetch]);

  const chain = useMemo(() => stored && applyEvents(stored, sequenced), [stored, sequenced]);
  return { query, chain, draft: draftOf(received, chain?.messages.at(-1)?.runId), connected };
}
