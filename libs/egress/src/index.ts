export * from './credentials';
export * from './egress';
export { EgressError, type EgressFault } from './errors';
export * from './http';
