import { hostOf } from './workloads';

export const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])$/;

export const addressIn = (text: string): string => text.replace(/^[a-z+]+:\/\/([^@/]*@)?/i, '').replace(/[/?].*$/, '');
export const machineOf = (address: string): string => hostOf(addressIn(address)).replace(LOOPBACK, 'localhost');

/** Proxies decorate a service's name: `api@file`, `shop-api-80@kubernetes`, `outbound|80||api.shop.svc`, `be_api`. */
export function spellingsOf(pool: string): string[] {
  const bare = pool
    .replace(/@\w+$/, '')
    .replace(/^.*\|/, '')
    .replace(/\.[\w-]+\.svc\b.*$/, '');
  const undecorated = bare.replace(
    /^(be|bk|backend|upstream|cluster|pool)[-_]|[-_](be|backend|upstream|cluster|pool|servers|service|svc)$/g,
    '',
  );
  const withoutPort = bare.replace(/[-_:](\d+|https?)$/, '');
  return [
    ...new Set([
      bare,
      undecorated,
      withoutPort,
      withoutPort.replace(/^[^-]+-/, ''),
      machineOf(bare).replace(/\..*/, ''),
    ]),
  ];
}
