export {
  answers,
  requirePrograms,
  run,
  startAlertmanager,
  startPrometheus,
  startServer,
  unprivilegedUser,
  type MonitoringServer,
  type RunningServer,
} from '@inquest/programs';
