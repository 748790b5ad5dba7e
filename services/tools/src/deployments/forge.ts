import { z } from 'zod';
import type { Commits } from '@inquest/contracts';

/** A link that a reader may open. Anything else is left out. */
export const webLink = z
  .url({ protocol: /^https?$/ })
  .optional()
  .catch(undefined);
export const sha = z.string().regex(/^[\da-f]{7,64}$/);
export const instant = z.iso.datetime({ offset: true }).transform(Date.parse);

export const PAGE_SIZE = 100;

export interface Progress {
  /** `waiting` has not begun, and so has changed nothing. */
  state: 'waiting' | 'running' | 'succeeded' | 'failed';
  startedAt: number;
  link?: string;
}

export interface Deployment {
  sha: string;
  ref: string;
  createdAt: number;
  updatedAt: number;
  /** It may cost a request. */
  progress(): Promise<Progress>;
}

/** What a service that hosts code must do for its deployments to be read. */
export interface Forge {
  title: string;
  /** One page of those to the connection's environment, the newest first. Pages count from 1. */
  deployments(repository: string, page: number): Promise<Deployment[]>;
  /** The commits that `to` has and `from` lacks, the newest first. */
  compare(repository: string, from: string, to: string): Promise<Commits>;
}
