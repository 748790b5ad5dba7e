export {
  catalogue,
  exporterOf,
  postgresOfMajor,
  postgresSince,
  type Program,
  type ProgramName,
} from './install/catalogue';
export { requireEach, requireProgram, requirePrograms } from './install/require-programs';
export { startAlertmanager, type AlertmanagerOptions } from './monitoring/alertmanager';
export { type MonitoringServer } from './monitoring/monitoring-server';
export { startPrometheus, type PrometheusOptions } from './monitoring/prometheus';
export { isRunning, processIdentity } from './processes/identity';
export { tryLock, waitForLock, type Lock } from './processes/lock';
export { freePort, requireFreePort } from './processes/ports';
export { run } from './processes/run';
export { answers, startServer, type RunningServer, type ServerOptions } from './processes/server';
export { unprivilegedUser, type User } from './processes/user';
export { SetupError } from './setup-error';
