import { createHash, createHmac, createVerify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { credentials as credentialsSchema } from '@inquest/contracts';
import { makeCertificate } from '@inquest/testing';
import { Egress } from '..';

const AWS = {
  region: 'eu-west-1',
  accessKeyId: 'AKIDTEST',
  secretAccessKey: 'aws-secret-1',
  sessionToken: 'session-1',
};
const QUERY = { query: 'sum(rate(a{b=~"c d|é*"}[5m])) + 1', 'match[]': ['up', 'a'] };

let pair, server, url, issued, lifetime;

const sha256 = (data) => createHash('sha256').update(data).digest('hex');
const escape = (part) =>
  encodeURIComponent(part).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);

/** Checks a signature as Amazon's documentation of Signature Version 4 describes it. */
function isSigned({ method, url: target, headers }, body) {
  const [, scope, names, given] =
    /Credential=AKIDTEST\/(\d{8}\/eu-west-1\/aps\/aws4_request), SignedHeaders=(\S+), Signature=(\w+)/.exec(
      headers.authorization,
    ) ?? [];
  if (!scope || headers['x-amz-security-token'] !== AWS.sessionToken) return false;
  const [path, search = ''] = target.split('?');
  const query = search.split('&').map((one) =>
    one
      .split('=')
      .map((part) => escape(decodeURIComponent(part)))
      .join('='),
  );
  const signedHeaders = names.split(';').map((name) => `${name}:${headers[name]}\n`);
  const canonical = [method, path, query.sort().join('&'), signedHeaders.join(''), names, sha256(body)].join('\n');
  const steps = [...scope.split('/'), ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, sha256(canonical)].join('\n')];
  const signature = steps.reduce(
    (key, data) => createHmac('sha256', key).update(data).digest(),
    `AWS4${AWS.secretAccessKey}`,
  );
  return signature.toString('hex') === given;
}

function isGoogleGrant(form) {
  const [head, claims, signature] = form.get('assertion').split('.');
  const { iss, scope } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  const isGenuine = createVerify('RSA-SHA256').update(`${head}.${claims}`).verify(pair.cert, signature, 'base64url');
  return isGenuine && iss === 'reader@example.com' && scope.endsWith('/monitoring.read');
}

const isAzureGrant = (form) =>
  form.get('client_secret') === 'azure-secret-1' &&
  form.get('scope') === 'https://prometheus.monitor.azure.com/.default';

function answer(request, body) {
  const { pathname } = new URL(request.url, url);
  if (pathname.endsWith('/openid-configuration')) {
    const base = `${url}/tenant/oauth2/v2.0`;
    const endpoints = { authorization_endpoint: `${base}/authorize`, token_endpoint: `${base}/token` };
    return [200, { ...endpoints, issuer: `${url}/tenant/v2.0`, jwks_uri: `${base}/keys` }];
  }
  if (pathname.endsWith('/token')) {
    const isGranted = (pathname === '/token' ? isGoogleGrant : isAzureGrant)(new URLSearchParams(body));
    if (!isGranted) return [400, { error: 'invalid_grant', error_description: 'No such account.' }];
    return [200, { access_token: `token-${++issued}`, token_type: 'Bearer', expires_in: lifetime }];
  }
  const isKnown = request.headers.authorization === `Bearer token-${issued}` || isSigned(request, body);
  return isKnown ? [200, { ok: true }] : [403, { message: 'Not signed in.' }];
}

beforeAll(async () => {
  pair = await makeCertificate('cloud');
  server = createServer(pair, async (request, response) => {
    const [status, reply] = answer(request, await text(request));
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  url = `https://127.0.0.1:${server.address().port}`;
});
beforeEach(() => ([issued, lifetime] = [0, 3600]));
afterAll(() => server.close().closeAllConnections());

function httpWith(given, address = url) {
  const target = { url: `${address}/workspaces/ws-1`, ca: pair.cert, privileged: true };
  return new Egress({ allowedRanges: async () => [] }).http({ ...target, credentials: credentialsSchema.parse(given) });
}
const google = (client_email = 'reader@example.com') => ({
  google: { serviceAccountKey: JSON.stringify({ client_email, private_key: pair.key, token_uri: `${url}/token` }) },
});
const azure = (clientSecret = 'azure-secret-1') => ({
  azure: { tenantId: 'tenant', clientId: 'reader', clientSecret, authorityHost: url },
});

it('signs queries and forms for Amazon', async () => {
  expect(await httpWith({ aws: AWS }).json('/api/v1/query', { query: QUERY })).toEqual({ ok: true });
  expect(await httpWith({ aws: AWS }).json('/api/v1/query', { form: QUERY })).toEqual({ ok: true });
  await expect(httpWith({ aws: { ...AWS, secretAccessKey: 'other' } }).json('/api/v1/query')).rejects.toThrow('403');
});

describe.each([
  ['Google', google],
  ['Azure', azure],
])('%s', (_name, credentials) => {
  const askTwice = async () => {
    const http = httpWith(credentials());
    await http.json('/api/v1/query');
    await http.json('/api/v1/query');
  };

  it('keeps a token while it lasts', async () => {
    await askTwice();
    expect(issued).toBe(1);
  });

  it('renews a token that is about to expire', async () => {
    lifetime = 30;
    await askTwice();
    expect(issued).toBe(2);
  });

  it('says why signing in failed', async () => {
    await expect(httpWith(credentials('wrong')).json('/api/v1/query')).rejects.toThrow(
      /Cannot sign in.*No such account/,
    );
  });

  it("does not lend the operator's reach to a token address on another server", async () => {
    const sameServerByName = url.replace('127.0.0.1', 'localhost');
    await expect(httpWith(credentials(), sameServerByName).json('/api/v1/query')).rejects.toThrow('Cannot sign in');
    expect(issued).toBe(0);
  });
});

it('refuses a file that is no key, and two ways of signing in', () => {
  expect(() => httpWith({ google: { serviceAccountKey: '{}' } })).toThrow('JSON key file');
  expect(() => httpWith({ aws: AWS, bearerToken: 'token' })).toThrow('no other way');
});
