import type { Edge } from '@inquest/contracts';

/**
 * Whether no source shows this edge, so that only the layers or the traffic suggest it. Services under one load all
 * follow each other's traffic, so that proves as little as the layers do.
 */
export const isInferred = ({ origin }: { origin?: Edge['origin'] | null }): boolean =>
  origin === 'layers' || origin === 'traffic';
