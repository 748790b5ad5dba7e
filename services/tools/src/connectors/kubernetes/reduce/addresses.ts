import type { Address, Container } from '@inquest/analysis/cluster';

// Only hosts and ports are kept from a setting's value. Anything that might be something else, such as a secret, is
// dropped.

const SENSITIVE = /pass|pwd|secret|token|credential|key\b|key_|auth$|salt|user|login|cert|cookie/i;
const NAMES_ADDRESS =
  /(addr|address|host|hostname|server|endpoint|url|uri|broker|dsn|upstream|backend|target|(proxy|grpc|fastcgi|uwsgi)_pass|service|svc)e?s?(_?\d+)?$/i;
/** A host with no port or scheme is only a word, so the setting's name has to say that it is a host. */
const NAMES_HOST = /(addr|address|host|hostname|endpoint)e?s?$/i;
/** These say where the program itself listens, or who may call it. */
const NAMES_OWN = /listen|bind|advertis|allowed|cors|origin|no_proxy|^hostname$|^host$|virtual_host|vhost/i;
const HOST = String.raw`[a-z\d](?:[a-z\d.-]{0,251}[a-z\d])?`;
const HOST_AND_PORT = new RegExp(String.raw`^(${HOST})(?::(\d{1,5}))?$`, 'i');
const SCHEME = /([a-z][a-z\d+]{0,20}):\/\/(\S+)/gi;
const DEFAULT_PORTS: Record<string, number> = { http: 80, https: 443 };
const NOT_NETWORK = /^(file|unix|s3|s3a|gs|classpath|sqlite)$/i;
const NOT_HOSTS = /^(localhost|127\..*|0\.0\.0\.0|true|false|null|none|[\d-]+)$/;
const MAX_VALUE = 100_000;
const MAX_ADDRESSES = 50;

type Found = Pick<Address, 'host' | 'port'>;

function parse(text: string, usualPort?: number): Found[] {
  const [, host, port] = HOST_AND_PORT.exec(text) ?? [];
  if (!host || NOT_HOSTS.test(host.toLowerCase()) || Number(port) > 65_535) return [];
  return [{ host: host.toLowerCase(), port: port ? Number(port) : usualPort }];
}

function inUrls(value: string): Found[] {
  return [...value.matchAll(SCHEME)].flatMap(({ 0: url, 1: scheme = '', 2: rest = '', index }) => {
    if (NOT_NETWORK.test(scheme)) return [];
    // A password may hold any character. When it is unclear which @ ends the password, no host is safe to keep.
    const userEnd = rest.lastIndexOf('@');
    if (userEnd >= 0 && /[?;&][\w.]+=/.test(rest.slice(0, userEnd))) return [];
    if (value.includes('@', index + url.length)) return [];
    const [authority = ''] = rest
      .slice(userEnd + 1)
      .replace(/^\//, '')
      .split(/[/?#;"'<>)\]}]/);
    return authority.split(',').flatMap((one) => parse(one, DEFAULT_PORTS[scheme.toLowerCase()]));
  });
}

function inValue(setting: string, value: string): Found[] {
  if (NAMES_OWN.test(setting) || (SENSITIVE.test(setting) && !NAMES_ADDRESS.test(setting))) return [];
  if (value.includes('://')) return inUrls(value);
  if (!NAMES_ADDRESS.test(setting)) return [];
  const found = value.split(/[,;]/).flatMap((one) => parse(one.trim()));
  return found.filter(({ port }) => port !== undefined || NAMES_HOST.test(setting));
}

const portIn = (value = ''): number[] => {
  const port = Number(/^(?:0\.0\.0\.0:|\[::\]:|:)?(\d{2,5})$/.exec(value)?.[1]);
  return port <= 65_535 ? [port] : [];
};

/** Finds the addresses in named settings. `DB_HOST` takes its port from `DB_PORT`. */
export function addressesIn(settings: [name: string, value: string][]): Address[] {
  const values = new Map(settings.map(([name, value]) => [name.toLowerCase(), value]));
  const found = settings.flatMap(([setting, value]) => {
    const [paired] = portIn(values.get(setting.toLowerCase().replace(/(host(name)?|addr(ess)?)$/, 'port')));
    return inValue(setting, value.slice(0, MAX_VALUE)).map(({ host, port = paired }) => ({ host, port, setting }));
  });
  return found.slice(0, MAX_ADDRESSES);
}

/** Finds the ports that settings give with no host. These usually tell a program where to listen. */
export function portsIn(settings: [name: string, value: string][]): Container['settingPorts'] {
  const names = new Set(settings.map(([name]) => name.toLowerCase()));
  const isOwn = (name: string): boolean =>
    /(^|[_.-])ports?$|listen|bind|addr(ess)?$/i.test(name) &&
    !(/.port$/i.test(name) && names.has(name.toLowerCase().replace(/port$/, 'host')));
  return settings.flatMap(([setting, value]) =>
    isOwn(setting) ? portIn(value).map((port) => ({ setting, port })) : [],
  );
}

/** Reads a command line as settings. It accepts both `--db-host=db` and `--db-host db`. */
export function flagsIn(words: string[]): [name: string, value: string][] {
  return words.flatMap((word, index): [string, string][] => {
    const [, name, value = words[index + 1] ?? ''] = /^(--?[a-z][\w.-]{0,60})(?:=(.*))?$/is.exec(word) ?? [];
    return name ? [[name, value]] : [];
  });
}

/**
 * Finds the addresses in a configuration file whose lines read `key: value`, `key=value` or, in nginx, `key value;`.
 */
export function addressesInFile(file: string, text: string): Address[] {
  const lines = text.slice(0, MAX_VALUE).split('\n');
  const settings = lines.flatMap((line): [string, string][] => {
    const [, name, value = ''] = /^[\s-]*"?([a-z][\w.-]{0,100})"?(?:\s*[:=]\s*|\s+)(.+)/i.exec(line) ?? [];
    // A URL is kept whole, since a password in it may hold a quote or a space.
    return name ? [[name, value.includes('://') ? value : (/[^\s"';]+/.exec(value)?.[0] ?? '')]] : [];
  });
  return addressesIn(settings).map((address) => ({ ...address, setting: file }));
}
