const KSM = 'job="kube-state-metrics"';
const FS = '{job="node-exporter",fstype!="",mountpoint!=""}';
const CLAIM = '{job="kubelet",metrics_path="/metrics"}';

const errorRatio = (window: string): { record: string; expr: string; labels: Record<string, string> } => ({
  record: `slo:sli_error:ratio_rate${window}`,
  expr: `sum by (cluster, service) (rate(http_requests_total{service="checkout",code=~"5.."}[${window}]))
    / sum by (cluster, service) (rate(http_requests_total{service="checkout"}[${window}]))`,
  labels: { slo: 'checkout-availability' },
});

/** In the manner of kube-prometheus, the node mixin and generated SLO rules. Some names say nothing, on purpose. */
export const ALERTS: Record<string, string> = {
  KubePodCrashLooping: `max_over_time(kube_pod_container_status_waiting_reason{reason="CrashLoopBackOff",${KSM}}[5m]) >= 1`,
  TeamRule17: 'increase(kube_pod_container_status_restarts_total[15m]) > 2',
  NodeFilesystemSpaceFillingUp: `(node_filesystem_avail_bytes${FS} / node_filesystem_size_bytes${FS} * 100 < 15
    and predict_linear(node_filesystem_avail_bytes${FS}[6h], 24*60*60) < 0 and node_filesystem_readonly${FS} == 0)`,
  KubePersistentVolumeInodesFillingUp: `kubelet_volume_stats_inodes_free${CLAIM} / kubelet_volume_stats_inodes${CLAIM} < 0.03`,
  TargetDown: `100 * (count by (cluster, job, namespace, service) (up == 0) / count by (cluster, job, namespace, service) (up)) > 10`,
  InstanceDown: 'up == 0',
  MailGone: 'absent(up{job="mail",cluster="pods"})',
  ProbeCertificateExpiry: 'probe_ssl_earliest_cert_expiry - time() < 86400 * 14',
  ErrorBudgetBurn: `slo:sli_error:ratio_rate5m{slo="checkout-availability"} > (14.4 * 0.001)
    and slo:sli_error:ratio_rate1h{slo="checkout-availability"} > (14.4 * 0.001)`,
  KafkaConsumerLag: 'sum by (cluster, consumergroup, topic) (kafka_consumergroup_lag) > 10000',
  PostgresReplicationLag: 'pg_replication_lag_seconds > 60 and on (instance) pg_replication_is_replica == 1',
  MysqlReplicationLag: 'mysql_slave_status_seconds_behind_master - mysql_slave_status_sql_delay > 60',
  KubeNodeNotReady: `kube_node_status_condition{${KSM},condition="Ready",status="true"} == 0`,
  KubePodNotReady: `sum by (namespace, pod, cluster) (kube_pod_status_phase{${KSM},phase=~"Pending|Unknown"}) > 0`,
  SlowRequests: `histogram_quantile(0.9, sum by (cluster, service, le) (rate(http_server_request_duration_seconds_bucket[2m]))) > 0.5`,
};

export const RULES = {
  groups: [
    { name: 'slo', rules: ['5m', '1h'].map(errorRatio) },
    {
      name: 'alerts',
      rules: Object.entries(ALERTS).map(([alert, expr]) => ({
        alert,
        expr,
        for: '5m',
        labels: { severity: 'critical' },
      })),
    },
  ],
};
