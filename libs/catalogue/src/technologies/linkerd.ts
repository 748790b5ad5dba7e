import { requestSignals } from '../queries';
import type { Technology } from '../technology';

const responses = {
  count: 'response_total',
  time: 'response_latency_ms_sum',
  perSecond: 1000,
  // The proxy judges HTTP and gRPC statuses itself.
  failed: ['classification="failure"'],
};

/** From linkerd-proxy, which reports for its own pod. Its admin port, 4191, gets only probes and scrapes. */
export const linkerd: Technology = {
  id: 'linkerd',
  title: 'Linkerd',
  reportedBy: 'linkerd-proxy',
  recognisedBy: ['response_latency_ms_count', 'response_total'],
  metrics:
    '(route_|control_)?(request_total$|response_total$|response_latency_ms_)|tcp_(open|close|read|write)_(total|connections|bytes_total)$|(in|out)bound_(http|tcp|grpc)_',
  entity: { kind: 'service', layer: 'service', ofPod: true },
  signals: {
    ...requestSignals('server', { ...responses, only: 'direction="inbound",target_port!="4191"' }),
    ...requestSignals('client', {
      ...responses,
      only: 'direction="outbound"',
      calls: { to: ['dst_deployment', 'dst_statefulset', 'dst_daemonset', 'dst_service', 'authority'] },
    }),
  },
  causes: [],
};
