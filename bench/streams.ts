// How long an event takes from its commit to open streams, against a bare Node server that only writes to as many.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer, get, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { entryOf, itemAt } from '@inquest/analysis';
import { EVENT_STREAM, type StreamEntry } from '@inquest/contracts';
import { eventually, required, ScriptedDiagnostic, startInquest, type TestInquest } from '@inquest/testing';
import { quantile } from './measure/timing';

/** The usual number, and all that one gateway takes. */
const SIZES = [2000, 10_000];
const SECONDS = 6;
/** For each diagnosis. */
const EVENTS_PER_SECOND = 2;

interface Target {
  url: string;
  publish(entry: StreamEntry): unknown;
}

function serveBare(): void {
  const watchers = new Map<string, ServerResponse[]>();
  const server = createServer(({ url = '' }, response) => {
    const id = itemAt(url.split('/'), 3);
    entryOf(watchers, id, () => []).push(response);
    response.write(':\n\n');
  }).listen(0, '127.0.0.1', () => process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
  process.on('disconnect', () => process.exit());
  process.on('message', ({ diagnosticId, events }: StreamEntry) => {
    const { sequence, event } = itemAt(events, 0);
    const text = `id: ${sequence}\ndata: ${JSON.stringify(event)}\n\n`;
    for (const response of watchers.get(diagnosticId) ?? []) response.write(text);
  });
}

/** The delay of every delivery in milliseconds. It throws if one is missing or out of order. */
async function measure(inquest: TestInquest, target: Target, streams: number, count: number): Promise<number[]> {
  const { user, workspace } = await inquest.client.getMe();
  const owner = { workspaceId: workspace.id, userId: user.id };
  const diagnostics = await Promise.all(Array.from({ length: count }, () => ScriptedDiagnostic.create(inquest, owner)));
  const committedAt = new Map<string, number>();
  const delays: number[] = [];
  const responses: IncomingMessage[] = [];
  const headers = { authorization: `Bearer ${inquest.adminKey}` };
  for (let index = 0; index < streams; index++) {
    const { id } = itemAt(diagnostics, index % count);
    const request = get(`${target.url}/v1/diagnostics/${id}/stream`, { headers, agent: false });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    let last = 0;
    response.on('data', (chunk: Buffer) => {
      for (const [, sequence] of chunk.toString().matchAll(/^id: (\d+)$/gm)) {
        if (Number(sequence) !== ++last) throw new Error(`Event ${sequence} came in place of ${last}.`);
        delays.push(performance.now() - (committedAt.get(`${id} ${sequence}`) ?? performance.now()));
      }
    });
    responses.push(response);
  }
  const pause = 1000 / EVENTS_PER_SECOND;
  const events = SECONDS * EVENTS_PER_SECOND;
  await Promise.all(
    diagnostics.map(async (diagnostic, index) => {
      await sleep((pause * index) / count);
      for (let sequence = 1; sequence <= events; sequence++) {
        const entry = await diagnostic.commit();
        committedAt.set(`${diagnostic.id} ${sequence}`, performance.now());
        await Promise.all([target.publish(entry), sleep(pause)]);
      }
    }),
  );
  await eventually(() => delays.length === streams * events, 10_000);
  for (const response of responses) response.destroy();
  return delays;
}

const at = (delays: number[], share: number): number => Number(quantile(delays, share).toFixed(1));

async function compare(): Promise<void> {
  const inquest = await startInquest({ processes: [['gateway']] });
  const bare = fork(__filename);
  const redis = new Redis(required(inquest.env.REDIS_URL, 'REDIS_URL'));
  try {
    const floor: Target = { url: (await once(bare, 'message'))[0] as string, publish: (entry) => bare.send(entry) };
    const stream = `${inquest.env.INQUEST_REDIS_PREFIX}:${EVENT_STREAM}`;
    const gateway: Target = {
      url: inquest.url,
      publish: (entry) => redis.xadd(stream, '*', 'entry', JSON.stringify(entry)),
    };
    const rows = [];
    for (const [streams, diagnoses] of SIZES.flatMap((size) => [[size, 100] as const, [size, 1] as const])) {
      const theirs = await measure(inquest, floor, streams, diagnoses);
      const ours = await measure(inquest, gateway, streams, diagnoses);
      rows.push({
        streams,
        diagnoses,
        'p50, ms': at(ours, 0.5),
        'p99, ms': at(ours, 0.99),
        'bare p99, ms': at(theirs, 0.99),
        ratio: Number((at(ours, 0.99) / at(theirs, 0.99)).toFixed(2)),
      });
    }
    console.table(rows);
  } finally {
    bare.kill();
    redis.disconnect();
    await inquest.stop();
  }
}

if (process.send) serveBare();
else void compare();
