import { z } from 'zod';
import { parseRedisUrl, REDIS_URL_FORMS } from './redis-address';

const port = z.coerce.number().int().min(0).max(65_535);
const count = z.coerce.number().int().min(1);

const HTTPS_OR_LOOPBACK = /^(https:|http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$))/i;

/** `npm run reference` writes these descriptions into docs/settings.md. */
const settings = z.object({
  DATABASE_URL: z
    .url({ protocol: /^postgres(ql)?$/, error: 'must be a postgres:// address' })
    .describe(
      'The address of your own Postgres, version 15 or later. Without it, `inquest start` runs an embedded one.',
    ),
  REDIS_URL: z
    .string(REDIS_URL_FORMS)
    .trim()
    .refine(parseRedisUrl, REDIS_URL_FORMS)
    .describe('The address of your own Redis or Valkey. Without it, `inquest start` runs an embedded one.'),
  INQUEST_SECRET_KEY: z
    .string({ error: 'must be set; `openssl rand -hex 32` makes one' })
    .min(32)
    .describe(
      'Encrypts stored credentials and calls between services. It has at least 32 characters, and every replica needs the same one. Without it, `inquest start` keeps a key in the data folder.',
    ),
  INQUEST_SECOND_SECRET_KEY: z
    .string()
    .min(32)
    .optional()
    .describe('A key that is also accepted during a key rotation. It is never used to encrypt or sign.'),
  INQUEST_ADMIN_KEY: z
    .string()
    .optional()
    .describe('Becomes an API key of the operator, for a set-up without a browser.'),
  INQUEST_HOST: z
    .string()
    .default('127.0.0.1')
    .describe('The address to listen on. Use `0.0.0.0` to let other machines in.'),
  INQUEST_PORT: port.default(7400).describe('The port of the console and the API.'),
  INQUEST_PUBLIC_URL: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe(
      'The address at which people reach the console, for links and cookies. By default it is made from the host and the port.',
    ),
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
    .optional()
    .describe(
      'The reverse proxies whose `X-Forwarded-*` headers are trusted, as a comma-separated list of addresses and ranges.',
    ),
  INQUEST_MAX_REQUESTS: count.default(2000).describe('How many requests one gateway handles at once.'),
  INQUEST_OIDC_ISSUER: z
    .url({ protocol: /^https?$/ })
    .regex(HTTPS_OR_LOOPBACK, 'must be an https:// address, since only TLS shows that a sign-in came from the provider')
    .optional()
    .describe('The OpenID Connect provider for single sign-on. It must use `https`, unless it is on loopback.'),
  INQUEST_OIDC_CLIENT_ID: z
    .string()
    .optional()
    .describe('The client id at the provider. Together with the issuer, it turns single sign-on on.'),
  INQUEST_OIDC_CLIENT_SECRET: z.string().optional().describe('The client secret. Leave it unset for a public client.'),
  INQUEST_OIDC_NAME: z.string().default('SSO').describe('The name on the sign-in button.'),
  INQUEST_OIDC_SCOPES: z
    .string()
    .default('openid email profile')
    .describe('The scopes to ask for. Some providers send groups only if you add `groups`.'),
  INQUEST_OIDC_GROUPS_CLAIM: z
    .string()
    .default('groups')
    .describe('The claim that lists the groups of a person. It may be a path, such as `realm_access.roles`.'),
  INQUEST_OIDC_ROLES: z
    .string()
    .optional()
    .describe(
      'A JSON list of rules that map groups to roles. Without it, only linked accounts can use single sign-on.',
    ),
  INQUEST_OIDC_ACCESS_DAYS: count
    .max(3650)
    .default(30)
    .describe('For how many days the keys of a person work after their last single sign-on.'),
  INQUEST_LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error'])
    .default('info')
    .describe('One of `debug`, `info`, `warn` and `error`.'),
  INQUEST_METRICS_PORT: port
    .min(1)
    .optional()
    .describe(
      'The port on which this process serves `/metrics`, without authentication. If it is unset, no metrics are served.',
    ),
  INQUEST_METRICS_HOST: z.string().default('127.0.0.1').describe('The address on which metrics are served.'),
  OTEL_EXPORTER_OTLP_ENDPOINT: z
    .string()
    .optional()
    .describe(
      'Turns tracing on, and sends traces as OTLP over HTTP to this collector, such as `http://collector:4318`.',
    ),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: z
    .string()
    .optional()
    .describe('Also turns tracing on, and gives the full address for traces.'),
  INQUEST_PROVISIONING: z
    .string()
    .optional()
    .describe('A provisioning file, or a folder of them, that the gateway applies when it starts.'),
  INQUEST_REDIS_PREFIX: z
    .string()
    .regex(/^[\w-]+$/)
    .default('inquest')
    .describe('The prefix of every Redis key. Instances that share a Redis need different ones.'),
  INQUEST_DB_CONNECTIONS: count
    .min(2)
    .default(10)
    .describe('The size of the Postgres pool of each process. A process may open two more connections besides.'),
  INQUEST_RPC_HOST: z
    .string()
    .default('127.0.0.1')
    .describe('The address on which a service listens for the other services.'),
  INQUEST_RPC_PORT: port
    .default(0)
    .describe('The port for those calls. With 0 it takes a free one. Set it only for a process that runs one service.'),
  INQUEST_RPC_ADVERTISE: z
    .string()
    .optional()
    .describe(
      'The address that the other services dial. By default it is `INQUEST_RPC_HOST`, or the first IPv4 address of the machine if that is `0.0.0.0`.',
    ),
  INQUEST_RPC_TLS_CA: z
    .string()
    .optional()
    .describe(
      'The PEM file of a CA. With this and the next two, services authenticate each other by certificate instead of by the secret key.',
    ),
  INQUEST_RPC_TLS_CERT: z.string().optional().describe('The PEM file of the certificate of this service.'),
  INQUEST_RPC_TLS_KEY: z.string().optional().describe('The PEM file of the key of that certificate.'),
  INQUEST_RUNS_PER_WORKER: count
    .default(64)
    .describe('How many diagnoses one replica of the diagnosis service runs at once.'),
  INQUEST_SYSTEM_REFRESH_MINUTES: z.coerce
    .number()
    .int()
    .min(0)
    .max(10_080)
    .default(15)
    .describe('How often the system map is read again. With 0 it is read only when somebody asks.'),
  INQUEST_CHECK_REPLIES: z
    .stringbool()
    .default(false)
    .describe('Fails any reply whose fields differ from its contract. It is meant for tests.'),
});

export const SETTINGS = settings.shape;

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
