export * from './causes';
export * from './grouping';
export * from './past-alerts';
export * from './scope';
export * from './system-map';
export * from './keys';
