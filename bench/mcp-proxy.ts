// What the proxy adds to an MCP call, with its audit, limits and stored result: `npm run bench -- mcp-proxy [CALLS]`.
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { ConnectionFields } from '@inquest/contracts';
import { startInquest, startMcpServer, toolStep, type TestInquest } from '@inquest/testing';
import { quantile, timed } from './measure/timing';

const WARM_UP = 500;
const ARGUMENTS = { message: 'a line of a log, as a tool might return it. '.repeat(25) };

const rounded = (value: number): number => Math.round(value * 100) / 100;

/** The two take turns, so that a busy moment slows both. */
async function compare(
  inquest: TestInquest,
  fields: ConnectionFields,
  transport: Transport,
  calls: number,
): Promise<object> {
  const client = new Client({ name: 'bench', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  await client.connect(transport);
  const { id } = await inquest.client.createConnection({
    name: 'bench',
    kind: 'mcp',
    limits: { perSecond: 10_000 },
    ...fields,
  });
  await inquest.client.reviewConnectionTools({ id, tools: [{ name: 'echo', access: 'read' }] });
  const { userId, workspaceId } = (
    await inquest.sql<{ userId: string; workspaceId: string }>(
      'SELECT user_id AS "userId", workspace_id AS "workspaceId" FROM v_principals',
    )
  )[0]!;
  const proxy = async (): Promise<void> => {
    const outcome = await inquest.call('callTool', toolStep(id, 'echo', ARGUMENTS), { userId, workspaceId });
    if (outcome.status !== 'ok') throw new Error(JSON.stringify(outcome));
  };
  const [direct, proxied]: [number[], number[]] = [[], []];
  for (let round = -WARM_UP; round < calls; round++) {
    const times = [await timed(() => client.callTool({ name: 'echo', arguments: ARGUMENTS })), await timed(proxy)];
    if (round >= 0) [direct, proxied].forEach((each, index) => each.push(times[index]!));
  }
  await client.close();
  const [floor, median] = [quantile(direct, 0.5), quantile(proxied, 0.5)];
  return {
    'direct, ms': rounded(floor),
    'proxied, ms': rounded(median),
    'added at best, ms': rounded(quantile(proxied, 0) - quantile(direct, 0)),
    'added at the median, ms': rounded(median - floor),
    'added at p95, ms': rounded(quantile(proxied, 0.95) - quantile(direct, 0.95)),
    ratio: rounded(median / floor),
  };
}

async function main(calls: number): Promise<void> {
  const echo = {
    name: 'echo',
    properties: { message: { type: 'string' } },
    answer: ({ message }: Record<string, unknown>) => message,
  };
  const [inquest, server] = await Promise.all([
    startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } }),
    startMcpServer([echo]),
  ]);
  const program = {
    command: process.execPath,
    args: [require.resolve('@modelcontextprotocol/server-everything/dist/index.js'), 'stdio'],
  };
  try {
    console.table({
      'Streamable HTTP': await compare(
        inquest,
        { url: server.url },
        new StreamableHTTPClientTransport(new URL(server.url)),
        calls,
      ),
      stdio: await compare(inquest, program, new StdioClientTransport({ ...program, stderr: 'ignore' }), calls),
    });
    console.log('Postgres fsync:', (await inquest.sql<{ fsync: string }>('SHOW fsync'))[0]!.fsync);
  } finally {
    await Promise.all([inquest.stop(), server.stop()]);
  }
}

void main(Number(process.argv[2] ?? 1000));
