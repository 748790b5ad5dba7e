import { labelValue } from '@inquest/catalogue';
import type { Subject } from '@inquest/contracts';

export const namespaceOf = ({ alert }: Subject): string | undefined => labelValue('namespace', alert?.labels ?? {});

export const clusterOf = ({ alert }: Subject): string | undefined => labelValue('cluster', alert?.labels ?? {});
