import { requestSignals, type RequestMetrics } from '../queries';
import type { Technology } from '../technology';

// A stream lasts as long as its client likes, so its duration is not a latency.
const calls = (side: 'server' | 'client'): RequestMetrics => ({
  count: `grpc_${side}_handled_total`,
  time: `grpc_${side}_handling_seconds_sum`,
  failed: ['grpc_code=~"(?i:unknown|deadline_?exceeded|resource_?exhausted|internal|unavailable|data_?loss)"'],
  only: 'grpc_type!~"(?i:.*stream.*)",grpc_service!~"grpc[.](health|reflection).*"',
});

/**
 * From go-grpc-prometheus and its successor in go-grpc-middleware. Clients know a server only by the API that it
 * serves.
 */
export const grpcServer: Technology = {
  id: 'grpc-server',
  title: 'gRPC servers',
  reportedBy: 'go-grpc-prometheus or go-grpc-middleware',
  recognisedBy: ['grpc_server_handled_total'],
  metrics: 'grpc_server_(handled|handling|started|msg)_',
  entity: { kind: 'service', layer: 'service', address: ['grpc_service'] },
  signals: requestSignals('server', calls('server')),
  causes: [],
};

export const grpcClient: Technology = {
  id: 'grpc-client',
  title: 'gRPC clients',
  reportedBy: 'go-grpc-prometheus or go-grpc-middleware',
  recognisedBy: ['grpc_client_handled_total'],
  metrics: 'grpc_client_(handled|handling|started|msg)_',
  entity: { kind: 'service', layer: 'service' },
  signals: requestSignals('client', { ...calls('client'), calls: { to: ['grpc_service'] } }),
  causes: [],
};
