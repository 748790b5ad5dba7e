import { rate, requestSignals } from '../queries';
import { state } from '../signals';
import { FAILED_GRPC_CODE } from '../statuses';
import type { CallSpec, SignalSpec, Technology } from '../technology';

const REQUESTS = 'istio_requests_total';
const requests = {
  count: REQUESTS,
  time: 'istio_request_duration_milliseconds_sum',
  perSecond: 1000,
  // A gRPC failure has the HTTP status 200. The code 0 means that no answer came.
  failed: ['response_code=~"5..|0"', `grpc_response_status=~"${FAILED_GRPC_CODE}"`],
};
const toWorkload: CallSpec = { from: ['source_workload'], to: ['destination_workload'] };
const toService: CallSpec = { from: ['source_workload'], to: ['destination_service_name', 'destination_service'] };

/** Requests that the caller's proxy marked with one of Envoy's response flags. */
const flagged = (flags: string, en: string, zh: string): SignalSpec =>
  state(rate(REQUESTS, `reporter="source",response_flags=~"(.*,)?(${flags})(,.*)?"`), 'per_second', en, zh, {
    calls: toService,
  });

/** From Istio's standard metrics, which each sidecar and gateway reports for its own pod. */
export const istio: Technology = {
  id: 'istio',
  title: 'Istio',
  reportedBy: 'its sidecars and gateways',
  recognisedBy: [REQUESTS],
  metrics: 'istio_(requests_|request_|response_|tcp_|agent_|build$)',
  entity: { kind: 'service', layer: 'service', ofPod: true },
  signals: {
    ...requestSignals('server', { ...requests, only: 'reporter="destination"' }),
    ...requestSignals('client', {
      ...requests,
      only: 'reporter="source",destination_workload!="unknown"',
      calls: toWorkload,
    }),
    // The workload is unknown outside the mesh, and when no pod took the request.
    ...requestSignals('outside', {
      ...requests,
      only: 'reporter="source",destination_workload="unknown"',
      calls: toService,
    }),
    unreachable: flagged('UH|UF', 'requests that reach no pod', '无法到达任何 Pod 的请求'),
    unrouted: flagged('NR|NC', 'requests with no route', '没有路由的请求'),
    overflow: flagged('UO', 'requests refused by the circuit breaker', '被熔断器拒绝的请求'),
    injected: flagged('FI|DI', 'requests with an injected fault', '被注入故障的请求'),
  },
  causes: [
    {
      code: 'istio.unreachable',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'unreachable', above: 0.5, rose: 10 }],
      felt: ['failing', 'slow'],
      title: { en: 'has no healthy pod', zh: '没有健康的 Pod' },
      sentence: {
        en: 'Since {since}, the mesh finds no healthy pod or cannot connect to one, for requests at {unreachable}.',
        zh: '自 {since} 起，网格找不到健康的 Pod 或无法与之建立连接，受影响的请求为 {unreachable}。',
      },
      advice: {
        en: 'Check that {name} has ready pods, and that its DestinationRule and mTLS mode fit them.',
        zh: '检查 {name} 是否有就绪的 Pod，以及其 DestinationRule 和 mTLS 模式是否与之匹配。',
      },
    },
    {
      code: 'istio.no_route',
      check: 'mismatch',
      fault: 'errors',
      when: [{ signal: 'unrouted', above: 0.5, rose: 10 }],
      felt: ['failing'],
      title: { en: 'has no route in the mesh', zh: '网格中没有路由' },
      sentence: {
        en: 'Since {since}, the mesh has no route for requests to {name}, and refuses them at {unrouted}.',
        zh: '自 {since} 起，网格中没有通往 {name} 的路由，请求以 {unrouted} 的速度被拒绝。',
      },
      advice: {
        en: 'Check that the VirtualService of {name} names a host and a subset that exist.',
        zh: '检查 {name} 的 VirtualService 所引用的主机和子集是否存在。',
      },
      command: 'istioctl analyze --all-namespaces',
    },
    {
      code: 'istio.injected_fault',
      check: 'mismatch',
      fault: 'errors',
      when: [{ signal: 'injected', above: 0.2, rose: 10 }],
      felt: ['failing', 'slow'],
      title: { en: 'gets faults injected by the mesh', zh: '网格在注入故障' },
      sentence: {
        en: 'Since {since}, the mesh delays or aborts requests to {name} on purpose, at {injected}.',
        zh: '自 {since} 起，网格以 {injected} 的速度故意延迟或中止发往 {name} 的请求。',
      },
      advice: {
        en: 'Remove the fault section from the VirtualService of {name}.',
        zh: '从 {name} 的 VirtualService 中删除 fault 配置。',
      },
      command: 'kubectl get virtualservices --all-namespaces -o yaml',
    },
    {
      code: 'istio.circuit_breaker',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'overflow', above: 0.5, rose: 5 }],
      felt: ['failing'],
      weak: true,
      title: { en: 'has an open circuit breaker', zh: '熔断器已打开' },
      sentence: {
        en: 'Since {since}, the mesh’s circuit breaker refuses requests to {name}, at {overflow}.',
        zh: '自 {since} 起，网格的熔断器以 {overflow} 的速度拒绝发往 {name} 的请求。',
      },
      advice: {
        en: 'Check whether {name} has slowed down. If not, raise the connectionPool limits in its DestinationRule.',
        zh: '检查 {name} 是否变慢。如果没有，提高其 DestinationRule 中 connectionPool 的上限。',
      },
    },
  ],
};
