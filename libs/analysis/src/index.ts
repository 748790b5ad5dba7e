export { analyze } from './analyze';
export type * from './telemetry';
export { formatValue } from './units';
