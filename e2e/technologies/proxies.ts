import type { Labels } from '@inquest/contracts';
import {
  all,
  type Case,
  counter,
  failingBecause,
  failureRule,
  gauge,
  labelled,
  outcomes,
  type Series,
  target,
} from './case';

/** A proxy in front of two back ends, of which `invoices` fails. */
function backEndFails(name: string, metric: string, pool: string, status: string, codes: string[], own = {}): Case {
  const [good = '', bad = ''] = codes;
  const backEnd = (backend: string, share: number): Series =>
    labelled({ ...own, [pool]: backend }, outcomes(metric, { [status]: good }, { [status]: bad }, share));
  return {
    name: `${name}: the back end that fails`,
    series: [target('edge', 'lb-1:9100', backEnd('invoices', 0.45), backEnd('browse', 0))],
    alert: failureRule(metric, pool, 'job="edge"', `${status}="${bad}"`),
    blames: { name: 'invoices' },
  };
}

const sidecar = (job: string, workload: string, own: Labels, ...series: Series[]): Series =>
  labelled(
    { namespace: 'mall', pod: `${workload}-6b7c8d9f4c-q2w4z`, ...own },
    target(job, `${workload}:15020`, ...series),
  );

/** The gateway calls `basket`, which calls `invoices`. Each proxy reports the requests in and out of its pod. */
function istioCall(from: string, to: string, bad: Labels, share: number, arrives = true): Series {
  const call = { source_workload: from, destination_workload: to, destination_service_name: to, response_flags: '-' };
  const report = (reporter: string, workload: string, failing: number): Series =>
    labelled(
      { job: 'kubernetes-pods', instance: `${workload}:15020`, namespace: 'mall', pod: `${workload}-6b7c8d9f4c-q2w4z` },
      labelled({ ...call, reporter }, outcomes('istio_requests_total', { response_code: '200' }, bad, failing)),
    );
  return all(report('source', from, share), report('destination', to, arrives ? share : 0));
}

const istioRule = (failed: string): string =>
  failureRule(
    'istio_requests_total',
    'destination_workload',
    'reporter="destination",destination_workload="basket"',
    failed,
  );

const GRPC_FAILURE = { response_code: '200', grpc_response_status: '14' };

const responses = (own: Labels, share: number): Series =>
  labelled(own, outcomes('response_total', { classification: 'success' }, { classification: 'failure' }, share));

const linkerdPod = (deployment: string, share: number, ...series: Series[]): Series =>
  sidecar('linkerd-proxy', deployment, { deployment }, responses({ direction: 'inbound' }, share), ...series);

const targetGroup = (name: string, errors: number): Series =>
  labelled(
    { dimension_LoadBalancer: 'app/public/50dc6c49', dimension_TargetGroup: `targetgroup/${name}/73e2d6bc` },
    gauge('aws_applicationelb_request_count_sum', {}, 1800),
    gauge('aws_applicationelb_httpcode_target_5_xx_count_sum', {}, 1, errors),
  );

export const PROXIES: Case[] = [
  backEndFails('haproxy', 'haproxy_server_http_responses_total', 'proxy', 'code', ['2xx', '5xx'], { server: 'slot1' }),
  backEndFails('envoy', 'envoy_cluster_upstream_rq_xx', 'envoy_cluster_name', 'envoy_response_code_class', ['2', '5']),
  backEndFails('ingress-nginx', 'nginx_ingress_controller_requests', 'exported_service', 'status', ['200', '502'], {
    ingress: 'mall',
    service: 'edge',
  }),
  {
    name: 'traefik.server_down',
    series: [
      target(
        'edge',
        'lb-1:8082',
        counter('traefik_service_requests_total', { service: 'invoices@file', code: '200' }, 30),
        gauge('traefik_service_server_up', { service: 'invoices@file', url: 'http://10.0.0.7:80' }, 1, 0),
      ),
    ],
    alert: 'traefik_service_server_up == 0',
    blames: { name: 'invoices', cause: 'traefik.server_down' },
  },
  {
    name: 'envoy.hosts_down',
    series: [
      target(
        'edge',
        'lb-1:9901',
        gauge('envoy_cluster_membership_healthy', { envoy_cluster_name: 'invoices' }, 3, 1),
        gauge('envoy_cluster_membership_total', { envoy_cluster_name: 'invoices' }, 3),
      ),
    ],
    alert: 'envoy_cluster_membership_healthy < 2',
    blames: { name: 'invoices', cause: 'envoy.hosts_down' },
  },
  {
    name: 'nginx.connections',
    series: [
      target(
        'edge',
        'lb-1:9113',
        gauge('nginx_up', {}, 1),
        counter('nginx_connections_accepted', {}, 0, 30),
        counter('nginx_connections_handled', {}, 0, 10),
      ),
    ],
    alert: 'rate(nginx_connections_accepted[1m]) - rate(nginx_connections_handled[1m]) > 5',
    blames: { name: 'edge', kind: 'proxy', cause: 'nginx.connections' },
  },
  failingBecause(
    'store-front',
    'caddy.server_down',
    target('edge', 'lb-1:2019', gauge('caddy_reverse_proxy_upstreams_healthy', { upstream: 'app-1:8000' }, 1, 0)),
  ),
  {
    name: 'istio: a gRPC failure inside an HTTP 200',
    series: [istioCall('gateway', 'basket', GRPC_FAILURE, 0.3), istioCall('basket', 'invoices', GRPC_FAILURE, 0.45)],
    alert: istioRule('grpc_response_status="14"'),
    blames: { name: 'invoices' },
  },
  {
    name: 'istio.no_route',
    series: [
      istioCall('gateway', 'basket', { response_code: '500' }, 0.3),
      istioCall('basket', 'invoices', { response_code: '503', response_flags: 'NC' }, 0.45, false),
    ],
    alert: istioRule('response_code="500"'),
    blames: { name: 'invoices', cause: 'istio.no_route' },
  },
  {
    name: 'linkerd: the last service of a failing chain',
    series: [
      linkerdPod('gateway', 0.15, responses({ direction: 'outbound', dst_deployment: 'basket' }, 0.3)),
      linkerdPod('basket', 0.3, responses({ direction: 'outbound', dst_deployment: 'invoices' }, 0.45)),
      linkerdPod('invoices', 0.45),
    ],
    alert: failureRule(
      'response_total',
      'deployment',
      'direction="inbound",deployment="gateway"',
      'classification="failure"',
    ),
    blames: { name: 'invoices' },
  },
  {
    name: 'alb: the target group that fails',
    series: [target('yace', 'yace:5000', targetGroup('invoices', 700), targetGroup('browse', 1))],
    alert: 'sum by (cluster, dimension_LoadBalancer) (aws_applicationelb_httpcode_target_5_xx_count_sum) > 100',
    blames: { name: 'invoices' },
  },
  {
    name: 'elb.targets_down',
    series: [
      target(
        'cloudwatch',
        'cw:9106',
        gauge('aws_elb_un_healthy_host_count_average', { load_balancer_name: 'public' }, 0, 2),
      ),
    ],
    alert: 'aws_elb_un_healthy_host_count_average > 0',
    blames: { name: 'public', cause: 'elb.targets_down' },
  },
];
