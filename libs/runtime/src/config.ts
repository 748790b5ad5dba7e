import { z } from 'zod';
import { parseRedisUrl, REDIS_URL_FORMS } from './redis-address';

const port = z.coerce.number().int().min(0).max(65_535);
const count = z.coerce.number().int().min(1);

const HTTPS_OR_LOOPBACK = /^(https:|http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$))/i;

const settings = z.object({
  DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/, error: 'must be a postgres:// address' }),
  REDIS_URL: z.string(REDIS_URL_FORMS).trim().refine(parseRedisUrl, REDIS_URL_FORMS),
  /** Encrypts credentials and service calls. Every replica needs the same one. */
  INQUEST_SECRET_KEY: z.string({ error: 'must be set; `openssl rand -hex 32` makes one' }).min(32),
  /** This key is accepted too during a key rotation, but is never used to encrypt or sign. */
  INQUEST_SECOND_SECRET_KEY: z.string().min(32).optional(),
  INQUEST_ADMIN_KEY: z.string().optional(),
  INQUEST_HOST: z.string().default('127.0.0.1'),
  INQUEST_PORT: port.default(7400),
  /** The address at which people reach the console, for links and cookies. */
  INQUEST_PUBLIC_URL: z.url({ protocol: /^https?$/ }).optional(),
  /** The reverse proxies whose X-Forwarded-* headers are trusted, as a comma-separated list of addresses and ranges. */
  INQUEST_TRUST_PROXY: z
    .string()
    .transform((list) => list.split(',').map((entry) => entry.trim()))
    .pipe(
      z.array(
        z.union(
          [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
          'must be addresses or ranges, such as 127.0.0.1,10.0.0.0/8',
        ),
      ),
    )
    .optional(),
  /** How many requests one gateway holds at once. */
  INQUEST_MAX_REQUESTS: count.default(2000),
  /** Single sign-on; see docs/access.md. */
  INQUEST_OIDC_ISSUER: z
    .url({ protocol: /^https?$/ })
    .regex(HTTPS_OR_LOOPBACK, 'must be an https:// address, since only TLS shows that a sign-in came from the provider')
    .optional(),
  INQUEST_OIDC_CLIENT_ID: z.string().optional(),
  INQUEST_OIDC_CLIENT_SECRET: z.string().optional(),
  INQUEST_OIDC_NAME: z.string().default('SSO'),
  INQUEST_OIDC_SCOPES: z.string().default('openid email profile'),
  INQUEST_OIDC_GROUPS_CLAIM: z.string().default('groups'),
  INQUEST_OIDC_ROLES: z.string().optional(),
  /** How long a person's keys work after their last single sign-on. */
  INQUEST_OIDC_ACCESS_DAYS: count.max(3650).default(30),
  INQUEST_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error']).default('info'),
  /**
   * The port on which this process serves Prometheus metrics, with no authentication. If it is unset, none are served.
   */
  INQUEST_METRICS_PORT: port.min(1).optional(),
  INQUEST_METRICS_HOST: z.string().default('127.0.0.1'),
  /** Either one turns tracing on. The OpenTelemetry SDK reads them, and its other settings, itself. */
  OTEL_EXPORTER_OTLP_ENDPOINT: z.string().optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: z.string().optional(),
  /** A YAML file, or a folder of them; see docs/provisioning.md. */
  INQUEST_PROVISIONING: z.string().optional(),
  INQUEST_REDIS_PREFIX: z
    .string()
    .regex(/^[\w-]+$/)
    .default('inquest'),
  /** How many Postgres connections each process may open. */
  INQUEST_DB_CONNECTIONS: count.min(2).default(10),
  /** Where services listen for each other's calls, and what they tell the others to dial. */
  INQUEST_RPC_HOST: z.string().default('127.0.0.1'),
  INQUEST_RPC_PORT: port.default(0),
  INQUEST_RPC_ADVERTISE: z.string().optional(),
  /**
   * Paths of PEM files. With all three, services authenticate each other with certificates instead of the secret key.
   */
  INQUEST_RPC_TLS_CA: z.string().optional(),
  INQUEST_RPC_TLS_CERT: z.string().optional(),
  INQUEST_RPC_TLS_KEY: z.string().optional(),
  /** How many runs one diagnosis replica holds at once. */
  INQUEST_RUNS_PER_WORKER: count.default(64),
  /** How often the model of the system is read again. With 0 it is read only when somebody asks. */
  INQUEST_SYSTEM_REFRESH_MINUTES: z.coerce.number().int().min(0).max(10_080).default(15),
  /** Fails any reply whose fields differ from its contract. Tests turn this on. */
  INQUEST_CHECK_REPLIES: z.stringbool().default(false),
});

export const SETTING_NAMES = Object.keys(settings.shape);

export type Settings = z.infer<typeof settings>;

export class Config {
  constructor(readonly env: Settings) {}

  get publicUrl(): string {
    const { INQUEST_PUBLIC_URL, INQUEST_HOST, INQUEST_PORT } = this.env;
    const host = ['0.0.0.0', '::'].includes(INQUEST_HOST) ? 'localhost' : INQUEST_HOST;
    return (
      INQUEST_PUBLIC_URL?.replace(/\/+$/, '') ?? `http://${host.includes(':') ? `[${host}]` : host}:${INQUEST_PORT}`
    );
  }

  redisKey(name: string): string {
    return `${this.env.INQUEST_REDIS_PREFIX}:${name}`;
  }
}

/** An empty variable counts as unset, since that is what an unfilled template gives. */
export function loadConfig(env: NodeJS.ProcessEnv): Config {
  const result = settings.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (result.success) return new Config(result.data);
  throw new Error(result.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'));
}
