import { firstOf, max, sum } from '../queries';
import { state } from '../signals';
import type { CallSpec, CauseSpec, SignalSpec, Technology } from '../technology';

// YACE and prometheus/cloudwatch_exporter use the same metric names but different dimension names. YACE has two
// spellings.
const BALANCER = ['dimension_LoadBalancer', 'dimension_load_balancer', 'load_balancer'];
const CLASSIC = ['dimension_LoadBalancerName', 'dimension_load_balancer_name', 'load_balancer_name'];
const GROUP = ['dimension_TargetGroup', 'dimension_target_group', 'target_group'];

const group: CallSpec = { to: GROUP };

/** Gives the series of each target group under its short name. CloudWatch writes it as `targetgroup/<name>/<id>`. */
function byGroup(aggregate: 'sum' | 'avg' | 'max', metric: string): string {
  const named = GROUP.map(
    (label) => `label_replace(${metric}{${label}!="",$where}, "${label}", "$1", "${label}", "targetgroup/(.+)/.+")`,
  );
  return `${aggregate} by ($by) (${named.join(' or ')})`;
}

/** A sum covers one period, whose length is up to the configuration. */
function traffic(
  queries: { requests: string; errors: string; latency: string },
  calls?: CallSpec,
): Record<string, SignalSpec> {
  return {
    requests: {
      query: queries.requests,
      role: 'requests',
      unit: 'count',
      name: { en: 'traffic', zh: '请求量' },
      calls,
    },
    errors: {
      query: queries.errors,
      per: 'requests',
      role: 'errors',
      unit: 'ratio',
      name: { en: 'errors', zh: '错误' },
      calls,
    },
    latency: {
      query: queries.latency,
      role: 'latency',
      unit: 'seconds',
      name: { en: 'mean latency', zh: '平均延迟' },
      calls,
    },
  };
}

/** CloudWatch's UnHealthyHostCount, under the statistics that are commonly exported. */
const unhealthyMetrics = (prefix: string): string[] =>
  ['maximum', 'average'].map((statistic) => `${prefix}_un_healthy_host_count_${statistic}`);

const unhealthy = (query: string, calls?: CallSpec): SignalSpec =>
  state(query, 'count', 'unhealthy targets', '不健康的目标数', { calls });

const targetsDown = (id: string, prefix: string): CauseSpec => ({
  code: `${id}.targets_down`,
  check: 'down',
  fault: 'down',
  when: [{ signal: 'unhealthy', above: 1, rose: 2 }],
  felt: ['failing', 'slow'],
  alerts: unhealthyMetrics(prefix),
  title: { en: 'has targets down', zh: '有目标不可用' },
  sentence: {
    en: 'Since {since}, {unhealthy} of the targets of {name} fail the load balancer’s health check.',
    zh: '自 {since} 起，{name} 有 {unhealthy} 个目标未通过负载均衡器的健康检查。',
  },
  advice: {
    en: 'Read the reason in the target health of {name}, and check that those targets are running.',
    zh: '在 {name} 的目标健康状况中查看原因，并检查这些目标是否在运行。',
  },
});

const ALB = 'aws_applicationelb';

/** From CloudWatch's AWS/ApplicationELB, with the dimension TargetGroup. */
export const alb: Technology = {
  id: 'alb',
  title: 'AWS Application Load Balancer',
  reportedBy: 'YACE or cloudwatch_exporter',
  recognisedBy: [`${ALB}_request_count_sum`, ...unhealthyMetrics(ALB)],
  metrics: `${ALB}_`,
  entity: { kind: 'proxy', layer: 'proxy', exporter: true, namedBy: BALANCER },
  signals: {
    ...traffic(
      {
        requests: byGroup('sum', `${ALB}_request_count_sum`),
        errors: byGroup('sum', `${ALB}_httpcode_target_5_xx_count_sum`),
        latency: byGroup('avg', `${ALB}_target_response_time_average`),
      },
      group,
    ),
    unhealthy: unhealthy(firstOf(...unhealthyMetrics(ALB).map((metric) => byGroup('max', metric))), group),
  },
  causes: [targetsDown('alb', ALB)],
};

/** From CloudWatch's AWS/ELB. */
export const elb: Technology = {
  id: 'elb',
  title: 'AWS Classic Load Balancer',
  reportedBy: 'YACE or cloudwatch_exporter',
  recognisedBy: ['aws_elb_request_count_sum', ...unhealthyMetrics('aws_elb')],
  metrics: 'aws_elb_',
  entity: { kind: 'proxy', layer: 'proxy', exporter: true, namedBy: CLASSIC },
  signals: {
    ...traffic({
      requests: sum('aws_elb_request_count_sum'),
      errors: sum('aws_elb_httpcode_backend_5_xx_sum'),
      latency: max('aws_elb_latency_average'),
    }),
    unhealthy: unhealthy(firstOf(...unhealthyMetrics('aws_elb').map((metric) => max(metric)))),
  },
  causes: [targetsDown('elb', 'aws_elb')],
};
