import { register } from '../../words/templates';
import { CREATION } from './creation';
import { NODES } from './nodes';
import { RUNNING } from './running';
import { SCHEDULING } from './scheduling';
import { STARTING } from './starting';
import { TRAFFIC } from './traffic';

/** Every fault that the checks can name. A cause's code is `kubernetes.` and its key here. */
export const FAULTS = { ...CREATION, ...SCHEDULING, ...STARTING, ...RUNNING, ...TRAFFIC, ...NODES };

export type FaultCode = keyof typeof FAULTS;

// A finding may be a fault's reason, so each has a code in the catalogue of sentences.
for (const [code, { reason }] of Object.entries(FAULTS)) register(`kubernetes.${code}`, reason);
