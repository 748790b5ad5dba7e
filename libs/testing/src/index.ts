export * from './browser';
export * from './chat/feishu';
export * from './chat/pagerduty';
export * from './chat/slack';
export * from './eventually';
export * from './knowledge';
export * from './people';
export * from './required';
export * from './inquest-with-incident';
export * from './stores/pgbouncer';
export * from './stores/redis';
export * from './scripted-diagnostic';
export * from './test-inquest';
export * from './test-stores';
export {
  answers,
  freePort,
  run,
  startAlertmanager,
  startPrometheus,
  startServer,
  unprivilegedUser,
  type MonitoringServer,
  type RunningServer,
} from '@inquest/programs';
export * from './recording';
export * from './model-rules';
export * from './scripted-model';
export { type Scenario, type SimulatedIncident, simulateIncident } from './simulation/incident';
export { SIMULATED_FAULTS, type SimulatedFault } from './simulation/system';
export * from './local-server';
export * from './mcp/everything';
export * from './mcp/mcp-server';
export * from './tool-calls';
export * from './certificates';
export * from './sources/databases';
export * from './sources/grafana';
export * from './sources/jaeger';
export * from './sources/loki';
export * from './sources/opensearch';
export * from './sources/otlp-metrics';
export * from './sources/traces';
export * from './sources/kubelet';
export * from './sources/kubernetes';
export * from './incident';
export { Random } from './simulation/random';
export * from './wire';
export { failingService } from './simulation/failing-service';
export { startGitHub, startGitLab } from './sources/forges';
export * from './programs';
