import 'reflect-metadata';
import { SetMetadata } from '@nestjs/common';
import { MetadataScanner } from '@nestjs/core';
import { loadConfig, MarkedMethods, SecretBox, ThisService } from '.';

it('names every setting that is missing or wrong', () => {
  expect(() => loadConfig({ DATABASE_URL: 'mysql://db', REDIS_URL: 'redis://cache', INQUEST_PORT: 'http' })).toThrow(
    /DATABASE_URL.*\nINQUEST_SECRET_KEY.*\nINQUEST_PORT/,
  );
});

it('takes an identity provider only over TLS or on loopback', () => {
  const needed = { DATABASE_URL: 'postgres://db', REDIS_URL: 'redis://cache', INQUEST_SECRET_KEY: 'k'.repeat(32) };
  const load = (issuer) => () => loadConfig({ ...needed, INQUEST_OIDC_ISSUER: issuer });
  for (const issuer of ['https://id.example.com/realm', 'http://localhost:8080', 'http://[::1]/']) load(issuer)();
  for (const issuer of ['http://id.example.com', 'http://127.0.0.1.example.com', 'http://localhost:1@example.com'])
    expect(load(issuer)).toThrow('must be an https:// address');
});

it('opens a credential only with the key that sealed it', () => {
  const sealed = new SecretBox('a'.repeat(32)).seal({ token: 'opaque' });
  expect(sealed).not.toContain('opaque');
  expect(new SecretBox('a'.repeat(32)).open(sealed)).toEqual({ token: 'opaque' });
  expect(() => new SecretBox('b'.repeat(32)).open(sealed)).toThrow('another INQUEST_SECRET_KEY');
});

describe('handlers at start-up', () => {
  const KEY = Symbol('mark');
  class Reader {
    @SetMetadata(KEY, 'read')
    read() {}
  }
  const check = (instances, owner = 'tools') => {
    const discovery = { getProviders: () => instances.map((instance) => ({ instance })) };
    return new MarkedMethods(discovery, new MetadataScanner(), new ThisService('tools')).oneEach(KEY, {
      read: { owner },
    });
  };

  it('accepts exactly one', () => expect([...check([new Reader()]).keys()]).toEqual(['read']));
  it('refuses none, and says where it looks', () =>
    expect(() => check([])).toThrow(/read needs 1 but has 0.*among the providers/));
  it('refuses two', () => expect(() => check([new Reader(), new Reader()])).toThrow('read needs 1 but has 2'));
  it("refuses one for another service's operation", () =>
    expect(() => check([new Reader()], 'feedback')).toThrow('read needs 0 but has 1'));
});
