export interface LoggedAddress {
  host: string;
  port?: number;
  /** Its position in the text. */
  at: number;
}

const HOST = String.raw`(?<host>[a-z][\w.-]{0,252}|\d{1,3}(?:\.\d{1,3}){3}|\[?::1\]?)`;
const PORT = String.raw`(?<port>\d{2,5})`;

/** The ways in which clients log the address that they tried to reach. */
const ADDRESSES = [
  String.raw`://(?:[^\s@/]{1,200}@)?${HOST}(?::${PORT})?`,
  // Java puts the IP address after the name. Go puts the client's own address before an arrow.
  String.raw`(?<![\w.:/-])/?${HOST}(?:/(?:[\d.]+|<unresolved>))?:${PORT}(?![\w]|->|[.:]\d)`,
  String.raw`server (?:at|on) ["']${HOST}["'](?:[^,]{0,50}, port ${PORT})?`,
  String.raw`\bhost=["']?${HOST}["']?(?:,? port=${PORT})?`,
  String.raw`(?:lookup|UnknownHostException:|ENOTFOUND|EAI_AGAIN|resolve host:?|host name|server host) ["']?${HOST}`,
].map((pattern) => new RegExp(pattern, 'gi'));

/** These look like `host:port`, but are a source file with its line, or a field with a number. */
const NOT_A_HOST =
  /\.(go|java|kt|scala|py|rb|[cm]?js|ts|rs|cs|php|cc|cpp)$|^(status|code|line|port|pid|id|errno|error|attempts?|retry|timeout)$/;
const DNS_PORT = 53;

/** The addresses in one line of a log. */
export function addressesIn(line: string): LoggedAddress[] {
  return ADDRESSES.flatMap((pattern) => [...line.matchAll(pattern)])
    .map(({ groups: { host = '', port } = {}, index }) => ({
      host: host.toLowerCase().replace(/\.$/, ''),
      ...(port && { port: Number(port) }),
      at: index,
    }))
    .filter(({ host, port }) => port !== DNS_PORT && !NOT_A_HOST.test(host));
}
