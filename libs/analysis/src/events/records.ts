/** Who wrote a span or a log line. */

export interface Origin {
  service: string;
  pod?: string;
  cluster?: string;
  namespace?: string;
}

export interface Span extends Origin {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind?: 'client' | 'server' | 'producer' | 'consumer' | 'internal';
  /** For a client span, the name or address of what it calls. */
  peer?: string;
  start: number;
  duration: number;
  error?: boolean;
}

export interface LogRecord extends Origin {
  time: number;
  level?: string;
  message: string;
  traceId?: string;
  spanId?: string;
}
