export { analyze, analyzeAndModel } from './analyze';
export { groupBy } from './collections';
export type * from './telemetry';
export { EXPORTER } from './topology/entities';
export type { SystemModel } from './report/system-model';
export { formatValue } from './units';
export * from './page';
export { SpanTable } from './traces/span-table';
export { render } from './words/render';
