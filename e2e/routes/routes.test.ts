import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { BUILT_IN_ROLES } from '@inquest/contracts';
import type { OpenApi } from '@inquest/gateway';
import { addMember, addWorkspace, startInquest } from '@inquest/testing';
import { FIXTURES, type Fixture, type World } from './fixtures';
import { routesOf, send, validInput, type Route } from './requests';
import { withOneWrongField, wrongBodies } from './wrong-input';

let world: World;
let routes: Route[];

/** Answers as a Prometheus with no data does. It is also the proxy, so that no request leaves the machine. */
const source = createServer((request, response) => {
  const data = request.url!.includes('/query')
    ? { resultType: request.url!.includes('range') ? 'matrix' : 'vector', result: [] }
    : [];
  response.setHeader('content-type', 'application/json').end(JSON.stringify({ status: 'success', data }));
});

beforeAll(async () => {
  await once(source.listen(0, '127.0.0.1'), 'listening');
  const sourceUrl = `http://127.0.0.1:${(source.address() as AddressInfo).port}`;
  const inquest = await startInquest({ env: { http_proxy: sourceUrl, https_proxy: sourceUrl } });
  world = { inquest, owner: await addWorkspace(inquest), sourceUrl, ids: {} };
  routes = routesOf((await (await fetch(`${inquest.url}/openapi.json`)).json()) as OpenApi);
  for (const [key, { make }] of Object.entries(FIXTURES)) world.ids[key] = await make(world);
});
afterAll(async () => {
  await world.inquest.stop();
  source.close().closeAllConnections();
});

const label = ({ method, path }: Route) => `${method} ${path}`;
const readsFirst = (some: Route[]) => some.toSorted((a, b) => Number(b.method === 'GET') - Number(a.method === 'GET'));
const seenBy = ({ fixtures }: Route) => Object.values(fixtures).map((fixture) => fixture.seenBy);

/** Calls every route, and lists each answer that gave this caller more than their permissions and `hidden` allow. */
async function walk(key: string, permissions: readonly string[], hidden: Fixture['seenBy'][]) {
  const faults: string[] = [];
  const secrets = Object.keys(FIXTURES).filter((path) => hidden.includes(FIXTURES[path]!.seenBy));
  // Reads go first, or the caller's own audit log would show the ids that they tried.
  for (const route of readsFirst(routes).filter((candidate) => candidate['x-permission'] !== 'public')) {
    const input = await validInput(route, world);
    const isHidden = seenBy(route).some((who) => hidden.includes(who));
    const mayCall = permissions.includes(route['x-permission']);
    // A colleague who may change a shared resource would take it from the callers that follow.
    if (mayCall && !isHidden && route.method !== 'GET' && seenBy(route).includes('workspace')) continue;
    const { status, text } = await send(world, route, key, input);
    const fault = (what: string) => faults.push(`${label(route)} ${what}: ${status} ${text.slice(0, 200)}`);

    if (!mayCall) {
      if (status !== 403) fault('is not forbidden');
    } else if (isHidden) {
      const unknownIds = Object.fromEntries(Object.keys(route.fixtures).map((name) => [name, randomUUID()]));
      const unknown = await send(world, route, key, { ...input, ...unknownIds });
      if (status !== (seenBy(route).includes('operator') ? 403 : 404)) fault('is not hidden');
      else if (text !== unknown.text) fault(`differs from an unknown id's ${unknown.text}`);
    } else if (status === 401 || status === 500) fault('fails');
    for (const path of secrets) if (text.includes(world.ids[path]!)) fault(`shows the resource of ${path}`);
  }
  return faults;
}

it('opens to nobody only the routes that lead to a sign-in', async () => {
  const open: string[] = [];
  for (const route of routes) {
    const { status, text } = await send(world, route, null, await validInput(route, world));
    if (status !== 401 || JSON.parse(text).code !== 'UNAUTHENTICATED') open.push(route.operationId);
  }
  expect(open.sort()).toEqual([
    'acceptInvitation',
    'getSetupStatus',
    'previewInvitation',
    'setUp',
    'signIn',
    'signInWithLink',
    'signOut',
  ]);
});

it.each(['viewer', 'member'] as const)(
  "holds a %s to the role's permissions, and out of a colleague's own things",
  async (role) => {
    const { apiKey } = await addMember(world.inquest, role, world.owner.client);
    expect(await walk(apiKey, ['signed-in', ...BUILT_IN_ROLES[role]], ['owner', 'operator'])).toEqual([]);
  },
);

it("shows another workspace's admin nothing, and lets them change nothing", async () => {
  const { apiKey } = await addWorkspace(world.inquest);
  expect(await walk(apiKey, ['signed-in', ...BUILT_IN_ROLES.admin], ['owner', 'workspace', 'operator'])).toEqual([]);
});

it('lets an ingest key only send alerts, in a header, as a password or in the address', async () => {
  const { key } = await world.owner.client.createKey({ name: 'Webhook', scopes: ['alerts:ingest'] });
  expect(await walk(key, ['alerts:ingest'], ['owner', 'workspace', 'operator'])).toEqual([]);

  const post = (path: string, headers = {}) =>
    fetch(world.inquest.url + path, { method: 'POST', headers, body: '{"alerts": []}' });
  const basic = (password: string) => ({ authorization: `Basic ${btoa(`any:${password}`)}` });
  expect((await post('/v1/ingest/alertmanager', basic(key))).status).toBe(202);
  expect((await post(`/v1/ingest/alertmanager?key=${key}`)).status).toBe(202);
  expect((await post(`/v1/ingest/alertmanager?key=${world.owner.apiKey}`)).status).toBe(403);
  expect((await post(`/v1/diagnostics?key=${world.owner.apiKey}`, basic(world.owner.apiKey))).status).toBe(401);
  expect((await post('/v1/ingest/alertmanager')).headers.get('www-authenticate')).toMatch(/^Basic/);
  expect(world.inquest.output).not.toContain(key);
});

const keyFor = (route: Route) => (seenBy(route).includes('operator') ? world.inquest.adminKey : world.owner.apiKey);

async function unreachable(some: Route[]) {
  const faults: string[] = [];
  for (const route of some.filter((candidate) => seenBy(candidate).length > 0)) {
    const { status, text } = await send(world, route, keyFor(route), await validInput(route, world));
    if ([401, 403, 404, 500].includes(status))
      faults.push(`${label(route)} may need a line in EXAMPLES: ${text.slice(0, 200)}`);
  }
  return faults;
}

it('lets the owner make the same requests, so that the refusals above were not for nothing', async () => {
  expect(await unreachable(readsFirst(routes).filter(({ method }) => method !== 'DELETE'))).toEqual([]);
});

it('answers generated wrong input with no 500, no hang and no stack trace', async () => {
  const faults: string[] = [];
  const fuzz = async (route: Route, seed: number) => {
    const valid = await validInput(route, world);
    const inputs = withOneWrongField(route.input, () => valid, world.sourceUrl)
      // A new name each time, or the answer would only ever be that the name is taken.
      .map((input) =>
        valid.name && input.name === valid.name && !route.fixtures.name ? { ...input, name: randomUUID() } : input,
      )
      .filter(
        (input) => (route.method !== 'DELETE' && route.operationId !== 'streamDiagnostic') || input.id !== valid.id,
      );
    const bodies = route.requestBody ? wrongBodies(seed) : [];
    for (const [input, body] of [
      ...inputs.map((input) => [input] as const),
      ...bodies.map((body) => [valid, body] as const),
    ]) {
      const { status, text } = await send(world, route, keyFor(route), input, body);
      const isOwnFault = status >= 500 && /"code":"(INTERNAL|UNAVAILABLE|DEADLINE_EXCEEDED)"/.test(text);
      if (isOwnFault || /\bat .*\.[jt]s:\d+|node_modules|prisma\.\w+\.\w+\(/.test(text)) {
        faults.push(
          `${label(route)} ${String(body ?? JSON.stringify(input))
            .replace(/9{50,}/g, '9…')
            .slice(0, 300)}: ${status} ${text.slice(0, 100)}`,
        );
      }
    }
  };
  const queue = routes.entries();
  await Promise.all(
    Array.from({ length: 4 }, async () => {
      for (const [seed, route] of queue) await fuzz(route, seed);
    }),
  );
  expect(faults).toEqual([]);
}, 300_000);

it('lets the owner delete each resource', async () => {
  const order = (route: Route) =>
    Math.max(...Object.values(route.fixtures).map(({ key }) => Object.keys(FIXTURES).indexOf(key)));
  const deletes = routes.filter((route) => route.method === 'DELETE' && seenBy(route).length > 0);
  expect(await unreachable(deletes.sort((a, b) => order(b) - order(a) || b.path.length - a.path.length))).toEqual([]);
});
