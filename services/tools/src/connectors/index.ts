import type { Connector } from './connector';

/** Each is loaded when a connection of its kind is first used. */
export const connectors: Record<string, () => Promise<Connector>> = {
  prometheus: async () => (await import('./prometheus')).prometheus,
};
