export * from './labels';
export * from './lookup';
export { metricsIn } from './queries';
export * from './statuses';
export { TECHNOLOGIES } from './technologies';
export * from './technology';
export * from './workloads';
