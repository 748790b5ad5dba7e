import ipaddr from 'ipaddr.js';

/** Gives the key under which an address is rate-limited. For IPv6 it is the /64, since one host often has all of it. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed.toByteArray().slice(0, 8).join('.');
}
