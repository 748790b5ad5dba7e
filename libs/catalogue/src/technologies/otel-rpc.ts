import { requestSignals, timer } from '../queries';
import { FAILED_GRPC_CODE } from '../statuses';
import type { CallSpec, Technology } from '../technology';

// An exporter may or may not add the unit to a name.
const NEW = ['call_duration_seconds', 'call_duration'];
const OLD = ['duration_milliseconds', 'duration'];

const failed = [
  `rpc_grpc_status_code=~"${FAILED_GRPC_CODE}"`,
  'rpc_response_status_code=~"(?i:unknown|deadline_exceeded|resource_exhausted|internal|unavailable|data_loss)"',
  'error_type!="",rpc_response_status_code="",rpc_grpc_status_code=""',
];
const only = 'rpc_service!~"grpc[.]health.*",rpc_method!~"grpc[.]health.*"';

function conventions(side: 'server' | 'client', calls?: CallSpec): Omit<Technology, 'title' | 'entity'> {
  const names = [...NEW, ...OLD];
  const versions = names.map((name, index) =>
    requestSignals(`${side}${index}`, {
      ...timer(`rpc_${side}_${name}`),
      perSecond: OLD.includes(name) ? 1000 : 1,
      failed,
      only,
      calls,
    }),
  );
  return {
    id: `otel-rpc-${side}`,
    recognisedBy: names.map((name) => `rpc_${side}_${name}_count`),
    metrics: `rpc_${side}_((${names.join('|')})_(bucket|sum|count)$|(request|response)(_size|s_per_rpc))`,
    signals: Object.fromEntries(versions.flatMap((signals) => Object.entries(signals))),
    causes: [],
  };
}

/** OpenTelemetry's RPC conventions: in seconds today, and in milliseconds up to version 1.37. */
export const otelRpcServer: Technology = {
  ...conventions('server'),
  title: 'OpenTelemetry RPC servers',
  reportedBy: 'OpenTelemetry SDKs',
  entity: { kind: 'service', layer: 'service', address: ['rpc_service'] },
};

export const otelRpcClient: Technology = {
  ...conventions('client', {
    to: ['peer_service', 'server_address', 'net_peer_name', 'rpc_service'],
    port: ['server_port', 'net_peer_port'],
  }),
  title: 'OpenTelemetry RPC clients',
  reportedBy: 'OpenTelemetry SDKs',
  entity: { kind: 'service', layer: 'service' },
};
