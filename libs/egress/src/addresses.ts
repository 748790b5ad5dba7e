import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** `anywhere` is an operator's reach. Anyone else has the public internet and the listed ranges. */
export type Reach = 'anywhere' | readonly string[];

/** Cloud metadata services that live outside the link-local ranges. */
const METADATA = ['100.100.100.200', 'fd00:ec2::254', 'fd20:ce::254'];

/** The rest of IPv6 is unassigned or deprecated, and so not public. */
const ROUTED = ['0.0.0.0/0', '2000::/3'];

/** The IPv4 address that an IPv6 address only wraps, or else the address itself. */
function unwrap(text: string): Address {
  const address = ipaddr.process(text);
  const bytes = address.toByteArray();
  if (['rfc6052', 'rfc6145'].includes(address.range())) return ipaddr.fromByteArray(bytes.slice(12));
  return address.range() === '6to4' ? ipaddr.fromByteArray(bytes.slice(2, 6)) : address;
}

export function inRanges(text: string, ranges: readonly string[]): boolean {
  const address = unwrap(text);
  return ranges.some((range) => {
    if (!ipaddr.isValidCIDR(range)) return false;
    const cidr = ipaddr.parseCIDR(range);
    return cidr[0].kind() === address.kind() && address.match(cidr);
  });
}

/** Why an address may not be called, or null if it may. */
export function refusalOf(address: string, reach: Reach): string | null {
  const parsed = unwrap(address);
  const range = parsed.range();
  if (range === 'linkLocal' || METADATA.includes(parsed.toString()))
    return `${address} is a link-local or cloud metadata address, which Inquest never calls.`;
  if (reach === 'anywhere') return null;
  if ((range === 'unicast' && inRanges(address, ROUTED)) || inRanges(address, reach)) return null;
  return `${address} is not a public address. Ask the operator to allow its range, or to save this for you.`;
}

/** A URL's host as a resolver wants it, without the brackets of IPv6. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}
