export { showProbe } from './checks/probes';
export { showDifference } from './facts';
export { showAddress } from './model/calls';
export { hasSign, isError } from './model/log-signs';
export { quantity, requestsOf } from './model/resources';
export { namespaceNamedIn, objectNamedBy } from './model/scope';
export * from './model/state';
export { logsWorthReading, relatedNamespaces, type WantedLog } from './reading';
