export * from './credentials';
export * from './egress';
export { EgressError, explain, type EgressFault } from './errors';
export { following } from './following';
export * from './http';
export { mistakeIn } from './mistaken-address';
export * from './vmalert';
