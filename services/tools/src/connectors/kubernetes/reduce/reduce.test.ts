import fc from 'fast-check';
import { quantity, showAddress } from '@inquest/analysis/cluster';
import { addressesIn, addressesInFile, flagsIn } from './addresses';
import { configMapOf } from './config-maps';
import { differencesOf } from './differences';
import { specOf } from './pods';
import { revisionOf, rolloutsOf } from './revisions';

it.each([
  ['CART_ADDR', 'cart:7070', 'cart:7070'],
  ['DATABASE_URL', 'postgres://app:p%40ss@db.shop.svc:5432/orders?sslmode=disable', 'db.shop.svc:5432'],
  ['SPRING_DATASOURCE_URL', 'jdbc:mysql://db:3306/orders?useSSL=false', 'db:3306'],
  ['KAFKA_BROKERS', 'kafka-0.kafka:9092,kafka-1.kafka:9092', 'kafka-0.kafka:9092 kafka-1.kafka:9092'],
  ['USER_SERVICE_URL', 'http://users', 'users:80'],
  ['TARGET', 'dns:///cart:7070', 'cart:7070'],
  ['REDIS_HOST', 'cache', 'cache'],
  ['LISTEN_ADDR', 'cart:7070', ''],
  ['DB_HOST', '$(OTHER)', ''],
  ['BASIC_AUTH', 'admin:1234', ''],
  ['DB_PASS', 'admin:1234', ''],
  ['MODE', 'fast', ''],
])('reads %s=%s as "%s"', (name, value, expected) => {
  expect(
    addressesIn([[name, value]])
      .map(showAddress)
      .join(' '),
  ).toBe(expected);
});

it('finds addresses in flags and in files, and not in comments', () => {
  expect(addressesIn(flagsIn(['--db-host', 'db', '--db-port=5432'])).map(showAddress)).toEqual(['db:5432']);
  const file = 'location / {\n  proxy_pass http://api:8080;\n  # proxy_pass http://old:80;\n}';
  expect(addressesInFile('nginx.conf', file)).toEqual([{ host: 'api', port: 8080, setting: 'nginx.conf' }]);
});

it('keeps no part of a password, wherever a setting holds it', () => {
  const around = fc.string({ unit: fc.constantFrom(...'/:@#?;,&=%.- "19a'), maxLength: 5 });
  const settings = (password) => [
    { name: 'DATABASE_URL', value: `postgres://app:${password}@db:5432/orders` },
    { name: 'CACHE_URL', value: `redis://:${password}@cache` },
    { name: 'JDBC_URL', value: `jdbc:mysql://db/orders?password=${password}` },
    { name: 'DB_PASSWORD', value: password },
    { name: 'GREETING', value: password },
  ];
  const podWith = (password) => ({ containers: [{ name: 'app', env: settings(password) }] });
  const property = fc.property(around, around, (before, after) => {
    const password = `${before}planted${after}`;
    const data = Object.fromEntries(settings(password).map(({ name, value }) => [name, value]));
    const file = settings(password)
      .map(({ name, value }) => `${name}: ${value}`)
      .join('\n');
    const kept = [
      specOf(podWith(password)),
      differencesOf({ spec: podWith('old') }, { spec: podWith(password) }),
      configMapOf({ data: { ...data, file } }),
    ];
    expect(JSON.stringify(kept)).not.toContain('planted');
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it("names the keys of a ConfigMap's latest edit", () => {
  const write = (time, key) => ({ time, fieldsV1: { 'f:data': { '.': {}, [`f:${key}`]: {} } } });
  const managedFields = [write('2026-01-01T00:00:00Z', 'COLOUR'), write('2026-01-02T00:00:00Z', 'MODE')];
  expect(configMapOf({ metadata: { managedFields } }).changedKeys).toEqual(['MODE']);
});

it('reads quantities', () => {
  expect(['100m', '2', '1.5Gi', '128974848', '129e6', '129M', '1k'].map(quantity)).toEqual([
    0.1,
    2,
    1.5 * 2 ** 30,
    128974848,
    129e6,
    129e6,
    1000,
  ]);
});

it("dates a StatefulSet's rollback by its new pods", () => {
  const at = (hour) => Date.UTC(2026, 0, 1, hour);
  const revision = (name, number, hour) =>
    revisionOf({ revision: number, metadata: { name, creationTimestamp: new Date(at(hour)).toISOString() } });
  const pod = (hour) => ({ createdAt: at(hour), labels: { 'controller-revision-hash': 'db-old' } });
  expect(rolloutsOf([revision('db-old', 3, 1), revision('db-new', 2, 2)], [pod(1), pod(5)], at(3))).toMatchObject([
    { revision: 3, at: at(5) },
  ]);
});
