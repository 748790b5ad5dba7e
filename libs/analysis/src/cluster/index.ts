export { showDifference } from './facts';
export { hasSign, isError, isStackFrame } from './model/log-signs';
export { requestsOf } from './model/resources';
export { namespaceNamedIn, objectNamedBy } from './model/scope';
export * from './model/state';
export { logsWorthReading, relatedNamespaces, type WantedLog } from './reading';
