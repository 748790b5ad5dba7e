import type { Service } from '@inquest/contracts';

/** An HTTP request, an operation, or one attempt at a job. */
export interface Work {
  kind: 'request' | 'operation' | 'job';
  service: Service;
  /** The route's pattern, or the declared name. It must never be text that a caller chose. */
  name: string;
  /** The id of the request or the job. */
  id: string;
  /** The W3C `traceparent` of what caused it. */
  traceParent?: string | null;
  /** The HTTP status of a request, once it is answered. */
  status?: number;
}

export interface Observer {
  around<Result>(work: Work, run: () => Promise<Result>): Promise<Result>;
  /** Gives the trace of the work that is running now. */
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
  observers.find((observer) => observer.current)?.current?.();

/** Send this along with a call or a job, so that it joins the current trace. */
export const currentTraceParent = (): string | undefined => current()?.traceParent;

export const currentIds = (): object => ({ ...current()?.ids });
