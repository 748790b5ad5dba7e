import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/**
 * The addresses that may be called. An operator may call `anywhere`; others may call the public internet and the listed
 * ranges.
 */
export type Reach = 'anywhere' | readonly string[];

/** Cloud metadata services that live outside the link-local ranges. */
const METADATA = ['100.100.100.200', 'fd00:ec2::254', 'fd20:ce::254'];

/** The rest of IPv6 is unassigned or deprecated, and so not public. */
const ROUTED = ['0.0.0.0/0', '2000::/3'];

/** Returns the IPv4 address inside an IPv6 address that merely wraps one. Any other address is returned as it is. */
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

/** Says why an address may not be called, or returns null if it may. */
export function refusalOf(address: string, reach: Reach): string | null {
  const parsed = unwrap(address);
  const range = parsed.range();
  if (range === 'linkLocal' || METADATA.includes(parsed.toString()))
    return `${address} is a link-local or cloud metadata address, which Inquest never calls.`;
  if (reach === 'anywhere') return null;
  if ((range === 'unicast' && inRanges(address, ROUTED)) || inRanges(address, reach)) return null;
  return `${address} is not a public address. Ask the operator to allow its range, or to save this for you.`;
}

/** Gives a URL's host without the brackets around an IPv6 address, as a resolver needs it. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}
