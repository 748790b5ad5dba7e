import { CREATION } from './creation';
import { NODES } from './nodes';
import { RUNNING } from './running';
import { SCHEDULING } from './scheduling';
import { STARTING } from './starting';
import { TRAFFIC } from './traffic';

/** Every fault that the checks can name. A cause's code is `kubernetes.` and its key here. */
export const FAULTS = { ...CREATION, ...SCHEDULING, ...STARTING, ...RUNNING, ...TRAFFIC, ...NODES };

export type FaultCode = keyof typeof FAULTS;
