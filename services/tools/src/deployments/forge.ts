import { z } from 'zod';
import type { Commits } from '@inquest/contracts';

/** Accepts an HTTP or HTTPS link, and drops anything else. */
export const webLink = z
  .url({ protocol: /^https?$/ })
  .optional()
  .catch(undefined);
export const sha = z.string().regex(/^[\da-f]{7,64}$/);
export const instant = z.iso.datetime({ offset: true }).transform(Date.parse);

export const PAGE_SIZE = 100;

export interface Progress {
  /** A `waiting` deployment has not started, so it has changed nothing. */
  state: 'waiting' | 'running' | 'succeeded' | 'failed';
  startedAt: number;
  link?: string;
}

export interface Deployment {
  sha: string;
  ref: string;
  createdAt: number;
  updatedAt: number;
  /** Reads the deployment's state, which may take a request. */
  progress(): Promise<Progress>;
}

/** What a code host, such as GitHub or GitLab, must provide for its deployments to be read. */
export interface Forge {
  title: string;
  /** Lists one page of the deployments to the connection's environment, newest first. Pages count from 1. */
  deployments(repository: string, page: number): Promise<Deployment[]>;
  /** Lists the commits that `to` has and `from` lacks, newest first. */
  compare(repository: string, from: string, to: string): Promise<Commits>;
}
