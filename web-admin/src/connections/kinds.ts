import type { ConnectionKind } from '@inquest/contracts';

interface KindLook {
  name: string;
  /** Its usual address, which the form shows as a placeholder. */
  example: string;
  /** A database does not speak HTTP, so its form leaves out the fields for that. */
  database?: true;
}

const MCP_SERVER = 'https://mcp.example.com/mcp';

const KINDS: Record<string, KindLook> = {
  prometheus: { name: 'Prometheus', example: 'http://prometheus:9090' },
  grafana: { name: 'Grafana', example: 'https://grafana.example.com' },
  loki: { name: 'Loki', example: 'http://loki:3100' },
  elasticsearch: { name: 'Elasticsearch', example: 'https://elasticsearch:9200' },
  opensearch: { name: 'OpenSearch', example: 'https://opensearch:9200' },
  jaeger: { name: 'Jaeger', example: 'http://jaeger:16686' },
  tempo: { name: 'Tempo', example: 'http://tempo:3200' },
  kubernetes: { name: 'Kubernetes', example: 'https://kubernetes.default.svc' },
  postgres: { name: 'Postgres', example: 'postgres://orders-db:5432/orders', database: true },
  mysql: { name: 'MySQL', example: 'mysql://orders-db:3306', database: true },
  redis: { name: 'Redis', example: 'redis://cache:6379', database: true },
  github: { name: 'GitHub', example: 'https://api.github.com' },
  gitlab: { name: 'GitLab', example: 'https://gitlab.com' },
  mcp: { name: 'MCP', example: MCP_SERVER },
  cls: { name: 'Tencent CLS', example: MCP_SERVER },
} satisfies Record<ConnectionKind, KindLook>;

export const kindName = (kind: string): string => KINDS[kind]?.name ?? kind;
export const exampleUrl = (kind: string): string | undefined => KINDS[kind]?.example;
export const isDatabase = (kind: string): boolean => KINDS[kind]?.database ?? false;
