import type { AnyTelemetry } from '../telemetry';
import type { LogRecord } from '../events/records';

/** Drops the lines that an earlier input already held. Within one input, equal lines are separate events. */
export function withoutRepeats(telemetry: AnyTelemetry[]): LogRecord[][] {
  const seen = new Set<string>();
  const keyOf = ({ time, service, pod, message }: LogRecord): string => `${time} ${service} ${pod} ${message.length}`;
  const lastWithLogs = telemetry.findLastIndex(({ logs }) => logs?.length);
  return telemetry.map(({ logs = [] }, source) => {
    const fresh = seen.size ? logs.filter((record) => !seen.has(keyOf(record))) : logs;
    if (source < lastWithLogs) for (const record of fresh) seen.add(keyOf(record));
    return fresh;
  });
}
