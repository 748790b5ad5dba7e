import fc from 'fast-check';
import { parseRedisUrl } from './redis-address';

it.each([
  ['redis://cache', { mode: 'standalone', tls: false, servers: [{ host: 'cache', port: 6379 }], db: 0 }],
  [
    'rediss://me:a,b@c@[::1]:7000/2',
    { tls: true, username: 'me', password: 'a,b@c', servers: [{ host: '::1' }], db: 2 },
  ],
  ['redis+cluster://a:1,b', { mode: 'cluster', servers: [{ port: 1 }, { host: 'b', port: 6379 }] }],
  [
    'rediss+sentinel://a,b:1/main/3?sentinelPassword=x',
    { servers: [{ port: 26379 }, { port: 1 }], primaryName: 'main', db: 3, parameters: { sentinelPassword: 'x' } },
  ],
])('reads %s', (url, address) => expect(parseRedisUrl(url)).toMatchObject(address));

it.each([
  'cache:6379',
  'redis://a,b',
  'redis://a/main',
  'redis://:100%@a',
  'redis+sentinel://a',
  'redis+cluster://a/1',
  'redis+cluster://a,',
])('refuses %s', (url) => expect(parseRedisUrl(url)).toBeNull());

it('reads back any password, and never throws', () => {
  const check = (text) => {
    parseRedisUrl(`redis+sentinel://${text}`);
    expect(parseRedisUrl(`redis+cluster://:${encodeURIComponent(text)}@a,b`).password).toBe(text);
  };
  fc.assert(fc.property(fc.string({ minLength: 1 }), check), { seed: 1, numRuns: 500 });
});
