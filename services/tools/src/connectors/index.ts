import type { ConnectorKind } from '@inquest/contracts';
import type { Connector } from '../tool/connector';

/** Each is loaded when a connection of its kind is first used. */
export const connectors: Record<ConnectorKind, () => Promise<Connector>> = {
  prometheus: async () => (await import('./prometheus')).prometheus,
  grafana: async () => (await import('./grafana')).grafana,
  loki: async () => (await import('./loki')).loki,
  elasticsearch: async () => (await import('./elasticsearch')).elasticsearch,
  opensearch: async () => (await import('./elasticsearch')).elasticsearch,
  jaeger: async () => (await import('./jaeger')).jaeger,
  tempo: async () => (await import('./tempo')).tempo,
  kubernetes: async () => (await import('./kubernetes')).kubernetes,
  postgres: async () => (await import('./postgres')).postgres,
  mysql: async () => (await import('./mysql')).mysql,
  redis: async () => (await import('./redis')).redis,
  github: async () => (await import('./github')).github,
  gitlab: async () => (await import('./gitlab')).gitlab,
};
