import type { Service } from '@inquest/contracts';

/** An HTTP request, an operation, or one attempt at a job. */
export interface Work {
  kind: 'request' | 'operation' | 'job';
  service: Service;
  /** The route's pattern, or the declared name. Never anything that a caller chose. */
  name: string;
  /** The request's or the job's. */
  id: string;
  /** The W3C `traceparent` of what caused it. */
  traceParent?: string | null;
  /** A request's, once it is answered. */
  status?: number;
}

export interface Observer {
  around<Result>(work: Work, run: () => Promise<Result>): Promise<Result>;
  /** Of the work in whose course this is called. */
  current?(): { traceParent: string; ids: object } | undefined;
}

// Metrics and traces describe a whole process. With neither configured the list stays empty, and costs nothing.
const observers: Observer[] = [];

export function addObserver(observer: Observer): void {
  observers.push(observer);
}

export const isObserved = (): boolean => observers.length > 0;

export function observe<Result>(work: Work, run: () => Promise<Result>): Promise<Result> {
  return observers.reduce((inner, observer) => () => observer.around(work, inner), run)();
}

const current = (): ReturnType<NonNullable<Observer['current']>> =>
  observers.find((observer) => observer.current)?.current!();

/** What to send along with a call or a job, for it to join this trace. */
export const currentTraceParent = (): string | undefined => current()?.traceParent;

export const currentIds = (): object => ({ ...current()?.ids });
