import { createClient } from './client';

/** A client whose requests get these answers in turn. An error stands for a connection that failed. */
function answering(...answers: (Response | Error)[]) {
  const requests: Request[] = [];
  const fetch = async (url: unknown, init?: RequestInit) => {
    requests.push(new Request(url as string, init));
    const answer = answers.shift()!;
    if (answer instanceof Error) throw answer;
    return answer;
  };
  return { requests, client: createClient({ url: 'http://inquest.test/', apiKey: 'key', fetch }) };
}

const message = (id: number, type = 'plan') => `id: ${id}\ndata: {"type":"${type}"}\n\n`;
const badGateway = () => new Response('<html>Bad Gateway</html>', { status: 502 });

it("spreads an operation's input over its path, query, headers and body", async () => {
  const { client, requests } = answering(Response.json({}), Response.json({}), Response.json({}));
  await client.getDiagnostic({ id: 'a/b?c' });
  await client.listDiagnostics({ label: ['a=1', 'b=值'], cursor: undefined });
  await client.startDiagnostic({ query: 'Why?', idempotencyKey: 'once' });
  expect(requests[0]!.url).toBe('http://inquest.test/v1/diagnostics/a%2Fb%3Fc');
  expect([...new URL(requests[1]!.url).searchParams]).toEqual([
    ['label', 'a=1'],
    ['label', 'b=值'],
  ]);
  expect(Object.fromEntries(requests[2]!.headers)).toMatchObject({
    authorization: 'Bearer key',
    'idempotency-key': 'once',
  });
  expect(await requests[2]!.json()).toEqual({ query: 'Why?' });
});

it("throws a problem's code, and one of its own for a proxy's page", async () => {
  const { client } = answering(Response.json({ code: 'LAST_ADMIN', detail: 'No.' }, { status: 409 }), badGateway());
  await expect(client.getMe()).rejects.toMatchObject({ status: 409, code: 'LAST_ADMIN', message: 'No.' });
  await expect(client.getMe()).rejects.toMatchObject({ status: 502, code: 'HTTP_ERROR' });
});

it('follows a stream through a message cut in half, a 502 and a refused connection', async () => {
  const { client, requests } = answering(
    new Response(message(1) + message(2).slice(0, 12)),
    badGateway(),
    new TypeError('fetch failed'),
    new Response(message(2) + message(3, 'complete')),
    new Response(null, { status: 204 }),
  );
  const seen = [];
  for await (const { sequence } of client.follow('id')) seen.push(sequence);
  expect(seen).toEqual([1, 2, 3]);
  expect(requests.map(({ headers }) => headers.get('last-event-id'))).toEqual(['0', '1', '1', '1', '3']);
});

it('stops following when it is refused', async () => {
  const { client } = answering(Response.json({ code: 'NOT_FOUND' }, { status: 404 }));
  await expect(client.follow('id').next()).rejects.toMatchObject({ code: 'NOT_FOUND' });
});
