import fc from 'fast-check';
import { refusalOf } from './addresses';
import { proxyFor } from './proxy';

it.each([
  '169.254.169.254',
  'fe80::1',
  '::ffff:169.254.169.254',
  '64:ff9b::a9fe:a9fe',
  'fd00:ec2::254',
  '100.100.100.200',
])('refuses %s to everyone', (address) => {
  for (const reach of ['anywhere', ['0.0.0.0/0', '::/0']]) expect(refusalOf(address, reach)).toContain('never calls');
});

it.each([
  '127.0.0.1',
  '0.0.0.0',
  '10.1.2.3',
  '172.16.0.1',
  '192.168.1.1',
  '100.64.0.1',
  '::1',
  '::',
  'fc00::1',
  '::7f00:1',
])('allows %s only to an operator, or within an allowed range', (address) => {
  expect(refusalOf(address, ['10.2.0.0/16'])).toContain('not a public address');
  expect(refusalOf(address, 'anywhere')).toBeNull();
});

it('allows public addresses and allowed ranges to all', () => {
  for (const address of ['1.1.1.1', '2606:4700::1', '10.2.3.4']) expect(refusalOf(address, ['10.2.0.0/16'])).toBeNull();
});

it('judges an IPv4 address the same however IPv6 wraps it', () => {
  fc.assert(
    fc.property(fc.ipV4(), fc.constantFrom('::ffff:', '64:ff9b::'), (address, prefix) => {
      expect(refusalOf(prefix + address, ['10.0.0.0/8']) === null).toBe(refusalOf(address, ['10.0.0.0/8']) === null);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it.each([
  ['https://api.example.com', true],
  ['https://notcorp.test', true],
  ['https://db.test:8443', true],
  ['https://db.test', false],
  ['https://a.corp.test', false],
  ['https://10.1.2.3', false],
  ['https://127.0.0.1', false],
  ['http://api.example.com', false],
])('sends %s through HTTPS_PROXY: %s', (url, proxied) => {
  const env = { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY: '.corp.test, 10.0.0.0/8,db.test:443' };
  expect(proxyFor(new URL(url), env)).toBe(proxied ? 'http://proxy.test:3128' : null);
});
