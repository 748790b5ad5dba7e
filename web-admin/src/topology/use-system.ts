import type { Output } from '@inquest/contracts';
import { useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useMemo, useRef } from 'react';
import { useApi } from '../api';
import { nodesOf, type Node } from './model';

const WHILE_REFRESHING_MS = 1500;
const OTHERWISE_MS = 60_000;

interface System {
  map: UseQueryResult<Output<'getSystemMap'>>;
  nodes: Map<string, Node>;
  /** It also says when the model was refreshed. */
  spots: UseQueryResult<Output<'listBlindSpots'>>;
}

/** The map is large, so the blind spots are polled, and the rest is read again when they show a new refresh. */
export function useSystem(): System {
  const queries = useQueryClient();
  const map = useApi('getSystemMap', {});
  const spots = useApi(
    'listBlindSpots',
    {},
    { refetchInterval: ({ state }) => (state.data?.refreshing ? WHILE_REFRESHING_MS : OTHERWISE_MS) },
  );
  const refreshedAt = spots.data?.refreshedAt;
  const shown = useRef(refreshedAt);
  useEffect(() => {
    if (shown.current !== undefined && shown.current !== refreshedAt) {
      for (const name of ['getSystemMap', 'getSystemEntity', 'listDeclarations'])
        void queries.invalidateQueries({ queryKey: [name] });
    }
    shown.current = refreshedAt;
  }, [queries, refreshedAt]);
  const nodes = useMemo(() => nodesOf(map.data ?? { entities: [], edges: [] }), [map.data]);
  return { map, nodes, spots };
}
