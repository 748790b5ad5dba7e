import { SetMetadata } from '@nestjs/common';
import type { JobName, Payload } from '@inquest/contracts';

export const [WORKS, GIVES_UP, EVERY] = [Symbol('works'), Symbol('gives up'), Symbol('every')];

export interface JobContext {
  workspaceId: string;
  /** From 1. */
  attempt: number;
  /** Set when a person has retried it: the `reason` that its `@GivesUp` method had. Undo what that method did. */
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

/** Thrown by a job that no retry can help. */
export class GiveUp extends Error {}

/** Thrown by a job that must wait, as for `Retry-After`. It costs no attempt. */
export class RetryLater extends Error {
  constructor(
    message: string,
    readonly delayMs: number,
  ) {
    super(message);
  }
}
