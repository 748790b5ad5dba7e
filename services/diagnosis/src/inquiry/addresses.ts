const ADDRESS_NAME = /(?:^|[_-])urls?$|[a-z](?:Url|URL)s?$/;
const WEB_SCHEME = /^(?:https?|wss?|ftp):$/;

function isAddress(name: string, value: string): boolean {
  if (URL.canParse(value) && WEB_SCHEME.test(new URL(value).protocol)) return true;
  // Many tools add a missing scheme themselves. A bare path is safe, because it stays on the tool's own server.
  return ADDRESS_NAME.test(name) && !/^\/(?![/\\])/.test(value);
}

/** The arguments, at any depth, that name a place on the web. */
export function addressesIn(value: unknown, name = ''): string[] {
  if (typeof value === 'string') return isAddress(name, value) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => addressesIn(item, name));
  return Object.entries(value ?? {}).flatMap(([field, item]) => addressesIn(item, field));
}
