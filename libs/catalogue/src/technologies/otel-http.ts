import { requestSignals, timer } from '../queries';
import { FAILED_STATUS } from '../statuses';
import type { CallSpec, SignalSpec, Technology } from '../technology';

// An exporter may or may not add the unit to a name.
const STABLE = ['request_duration_seconds', 'request_duration'];
const OLD = ['duration_milliseconds', 'duration'];

const calls: CallSpec = {
  to: ['peer_service', 'server_address', 'net_peer_name'],
  port: ['server_port', 'net_peer_port'],
};

function signalsOf(side: 'server' | 'client'): Record<string, SignalSpec> {
  const ofCalls = side === 'client' ? { calls } : {};
  // A call that got no answer has an error type, or under the old conventions no status at all.
  const failed = [
    `http_response_status_code=~"${FAILED_STATUS}"`,
    'error_type!="",http_response_status_code=""',
    `http_status_code=~"${FAILED_STATUS}"`,
  ];
  const unanswered = side === 'client' ? ['http_status_code="",http_response_status_code="",http_method!=""'] : [];
  const versions = [...STABLE, ...OLD].map((name, index) =>
    requestSignals(`${side}${index}`, {
      ...timer(`http_${side}_${name}`),
      ...ofCalls,
      failed: [...failed, ...unanswered],
      perSecond: OLD.includes(name) ? 1000 : 1,
    }),
  );
  return Object.fromEntries(versions.flatMap((signals) => Object.entries(signals)));
}

/** OpenTelemetry's HTTP conventions: the stable ones, and those before version 1.21. */
export const otelHttp: Technology = {
  id: 'otel-http',
  title: 'OpenTelemetry HTTP',
  reportedBy: 'OpenTelemetry SDKs',
  recognisedBy: ['server', 'client'].flatMap((side) => [...STABLE, ...OLD].map((name) => `http_${side}_${name}_count`)),
  metrics: `http_(server|client)_((${[...STABLE, ...OLD].join('|')})(_bucket|_sum|_count)$|active_requests|(request|response)_(body_)?size)`,
  entity: { kind: 'service', layer: 'service' },
  signals: { ...signalsOf('server'), ...signalsOf('client') },
  causes: [],
};
