/**
 * Patterns for what programs print when they fail for a reason outside their code. The first one that matches decides.
 */
const SIGNS = {
  connections_full:
    /too many connections|too many clients|remaining connection slots|max number of clients|no more connections allowed|max_(user_)?connections'? (resource|active)|exceeded the 'max_/i,
  read_only_store:
    /--(super-)?read-only option|in a read-only transaction|READONLY You can't write|NotWritablePrimary|running in read-only mode/i,
  store_memory: /OOM command not allowed|out of memory storing object|out of shared memory/i,
  login_refused:
    /access denied for user|authentication failed|\bWRONGPASS\b|\bNOAUTH\b|ACCESS_REFUSED|login failed for user|invalid (username-)?password|no pg_hba\.conf entry|bad credentials/i,
  no_database: /unknown database|database "[^"]*" does not exist/i,
  port_in_use: /address (already )?in use|EADDRINUSE|port \d+ (is|was) already in use/i,
  out_of_memory: /OutOfMemoryError|heap out of memory|runtime: out of memory|OutOfMemoryException|\bMemoryError\b/,
  disk_full: /no space left on device|ENOSPC|disk quota exceeded/i,
  read_only_files: /read-only file system|EROFS/i,
  permission: /permission denied|EACCES|operation not permitted|AccessDeniedException/i,
  wrong_platform: /exec format error/i,
  certificate: /x509: |certificate (has expired|verify failed)|PKIX path|CERT_HAS_EXPIRED/i,
  missing_setting:
    /could not resolve placeholder|KeyError: '[A-Z][A-Z\d_]+'|(environment|env) var\w* .{0,80}(not set|missing|required|not defined|must be|empty)|(missing|required) .{0,30}(environment|env) var|\b[A-Z]+_[A-Z\d_]+"? (is not set|is required|must be set|not set)/,
  unknown_host:
    /no such host|UnknownHost|ENOTFOUND|EAI_AGAIN|name or service not known|(could not|unable to|cannot|failed to) (resolve|translate) (host|address)|failure in name resolution|name does not resolve|host not found|unknown (mysql )?server host|bad address '|lookup \S+ on \S+:53|lookup \S+: i\/o timeout|name resolver error|DNS resolution failed/i,
  unreachable:
    /connection refused|refused the connection|ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH|connect(ion)? timed? ?out|i\/o timeout|no route to host|communications link failure|(can't|cannot|could not|couldn't|unable to|failed to|not possible to|wasn't able to) connect|UnableToConnect|no healthy upstream|upstream connect error|code = Unavailable/i,
  timed_out: /timed out|deadline ?exceeded|Timeout(Error|Exception)|due to statement timeout/i,
  waiting: /waiting for \S+/i,
} as const;

export type LogSign = keyof typeof SIGNS;

const LOG_SIGNS = Object.keys(SIGNS) as LogSign[];

export const signIn = (text: string): LogSign | undefined => LOG_SIGNS.find((sign) => SIGNS[sign].test(text));

/** Finds the position in a text at which this sign matches. */
export const positionOf = (sign: LogSign, text: string): number => text.search(SIGNS[sign]);

/**
 * How to tell which kind of store an error is about. `system` is one of a technology's `knownAs`, and `image` matches
 * its container images.
 */
export const STORE_CLIENTS = [
  {
    system: 'mysql',
    port: 3306,
    image: /mysql|mariadb|percona/,
    words:
      /mysql|mariadb|access denied for user|too many connections(?! for)|read-only option|link failure|unknown database|max_user_conn/i,
  },
  {
    system: 'postgres',
    port: 5432,
    image: /postgres|spilo|pgbouncer/,
    words:
      /postgres|psycopg|npgsql|\bpq:|too many clients|connection slots|read-only transaction|pg_hba|password authentication|permission denied for|could not extend file|statement timeout/i,
  },
  {
    system: 'redis',
    port: 6379,
    image: /redis|valkey/,
    words: /redis|jedis|valkey|WRONGPASS|NOAUTH|READONLY You|max number of clients|OOM command/i,
  },
  { system: 'mongodb', port: 27017, image: /mongo/, words: /mongo|NotWritablePrimary/i },
  { system: 'rabbitmq', port: 5672, image: /rabbitmq/, words: /rabbit|amqp|ACCESS_REFUSED/i },
  { system: 'kafka', port: 9092, words: /kafka/i },
  { system: 'memcached', port: 11211, words: /memcache|storing object/i },
  { system: 'elasticsearch', port: 9200, words: /elasticsearch|opensearch/i },
];

/** Matches the names of the servers that a program sends its telemetry to. It can serve requests without them. */
export const TELEMETRY_SINK =
  /otel|otlp|jaeger|zipkin|tracing|trace|collector|statsd|sentry|skywalking|sw_agent|metrics|telemetry|datadog|apm|fluent|logstash|pyroscope/i;
export const TELEMETRY_PORTS = [4317, 4318, 8125, 8126, 9411, 14250, 14268, 24224];
