import type { Origin } from '@inquest/analysis';

// The names and numbers of OTLP/JSON that both its reader and its writer need.

export const ORIGIN_ATTRIBUTES: Record<keyof Origin, string> = {
  service: 'service.name',
  pod: 'k8s.pod.name',
  cluster: 'k8s.cluster.name',
  namespace: 'k8s.namespace.name',
};
export const PEER_ATTRIBUTES = ['peer.service', 'server.address', 'net.peer.name'];
export const SPAN_KINDS = [undefined, 'internal', 'server', 'client', 'producer', 'consumer'] as const;
export const STATUS_CODES = ['unset', 'ok', 'error'];
export const STATUS_ERROR = STATUS_CODES.indexOf('error');
