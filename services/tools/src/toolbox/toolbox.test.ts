import { Egress } from '@inquest/egress';
import { serveLocally, subjectAt } from '@inquest/testing';
import { Toolbox } from './toolbox';

it('shares an answer within one revision of one connection, and never with a diagnosis that began later', async () => {
  let value = 0;
  const server = await serveLocally(({ url }, response) => {
    const isQuery = url.includes('/query');
    const data = isQuery ? { resultType: 'scalar', result: [1, String(++value)] } : [];
    response.end(JSON.stringify({ status: 'success', data }));
  });
  const limits = { gate: () => (send) => send(), takeTurn: (_connection, _signal, call) => call() };
  const toolbox = new Toolbox(new Egress({ allowedRanges: async () => [] }), limits);
  const subject = subjectAt(Date.now() - 1000);
  async function ask(id, revision, askedAt = subject.to) {
    const access = { endpoint: { url: server.url }, privileged: true };
    const connection = { id, revision, access, kind: 'prometheus', settings: {}, limits: { timeoutSeconds: 30 } };
    const tool = (await toolbox.offered(connection)).find(({ name }) => name === 'query');
    const { excerpt } = await tool.prepare({ query: 'x' }).run({ ...subject, askedAt }, new AbortController().signal);
    return Number(/(\d+)\s*$/.exec(excerpt)[1]);
  }
  try {
    expect([await ask('a', 0), await ask('a', 0), await ask('b', 0), await ask('a', 1)]).toEqual([1, 1, 2, 3]);
    expect(await ask('a', 0, new Date().toISOString())).toBe(4);
  } finally {
    await server.stop();
  }
});
