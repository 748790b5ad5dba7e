export * from './callers';
export * from './directory';
export * from './handlers';
export * from './rpc';
export * from './rpc-server';
