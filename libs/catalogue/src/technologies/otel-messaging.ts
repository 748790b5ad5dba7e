import { requestSignals, timer, type RequestMetrics } from '../queries';
import type { CallSpec, Technology } from '../technology';

const broker: CallSpec = { to: ['server_address'], port: ['server_port'], system: ['messaging_system'], store: true };
// A consumer's poll lasts until a message comes, so its duration is not a latency.
const SENDING = 'messaging_operation_type!="receive",messaging_operation_name!~"poll|receive.*"';

const OPERATIONS: Record<string, Partial<RequestMetrics>> = {
  // A consumer's own requests are the messages that it handles.
  messaging_process_duration: {},
  messaging_deliver_duration: {},
  messaging_client_operation_duration: { calls: broker, only: SENDING },
  messaging_publish_duration: { calls: broker },
};

// An exporter may or may not add the unit to a name.
const TIMERS = Object.entries(OPERATIONS).flatMap(([name, rest]) =>
  [`${name}_seconds`, name].map((metric) => ({ ...timer(metric), ...rest, failed: ['error_type!=""'] })),
);

/** OpenTelemetry's messaging conventions, with the names of today and those that they replaced. */
export const otelMessaging: Technology = {
  id: 'otel-messaging',
  title: 'OpenTelemetry messaging',
  reportedBy: 'OpenTelemetry SDKs',
  recognisedBy: TIMERS.map(({ count }) => count),
  metrics: 'messaging_(client|process|deliver|publish|receive)_',
  entity: { kind: 'service', layer: 'service' },
  signals: Object.fromEntries(
    TIMERS.flatMap((metrics, index) => Object.entries(requestSignals(`messages${index}`, metrics))),
  ),
  causes: [],
};
