import { SetMetadata } from '@nestjs/common';
import type { JobName, Payload } from '@inquest/contracts';

export const WORKS = Symbol('works');
export const GIVES_UP = Symbol('gives up');
export const EVERY = Symbol('every');

export interface JobContext {
  workspaceId: string;
  /** The number of this attempt, counted from 1. */
  attempt: number;
  /**
   * When a person has retried the job, this is the `reason` that its `@GivesUp` method got. Undo what that method did.
   */
  retriedAfter: string | null;
  /** Aborts when another worker has taken the job over, or this process is stopping. */
  signal: AbortSignal;
}

export interface GiveUpContext {
  workspaceId: string;
  reason: string;
}

type Marks<Shape> = <Method extends Shape>(
  target: object,
  key: string,
  descriptor: TypedPropertyDescriptor<Method>,
) => void;

/** Marks the one method that does a job. It may run more than once, so it must be idempotent. */
export function Works<Name extends JobName>(
  name: Name,
): Marks<(payload: Payload<Name>, context: JobContext) => Promise<void>> {
  return SetMetadata(WORKS, name);
}

/** Marks the method that records a job's failure, once its attempts are spent or it has thrown `GiveUp`. */
export function GivesUp<Name extends JobName>(
  name: Name,
): Marks<(payload: Payload<Name>, context: GiveUpContext) => Promise<void>> {
  return SetMetadata(GIVES_UP, name);
}

/** Marks a method that one replica at a time runs, with this pause between rounds. */
export function Every(pauseMs: number): Marks<(signal: AbortSignal) => Promise<void>> {
  return SetMetadata(EVERY, pauseMs);
}

/** A job throws this when no retry can help. */
export class GiveUp extends Error {}

/** A job throws this when it must wait, such as for `Retry-After`. It does not use up an attempt. */
export class RetryLater extends Error {
  constructor(
    message: string,
    readonly delayMs: number,
  ) {
    super(message);
  }
}
