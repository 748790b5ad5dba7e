export * from './eventually';
export * from './test-inquest';
export * from './test-stores';
