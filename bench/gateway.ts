// An authenticated read through the gateway and a service, against a bare Nest route that makes the same query.
import 'reflect-metadata';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Controller, Get, Module, Param } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import autocannon from 'autocannon';
import { itemAt } from '@inquest/analysis';
import { Database } from '@inquest/db';
import { loadConfig, Log } from '@inquest/runtime';
import { startInquest } from '@inquest/testing';
import { median } from './measure/timing';

const ROUNDS = 3;
const SECONDS = 2;
const CONNECTIONS = [1, 32, 320];

async function serveBare(workspaceId: string): Promise<void> {
  const config = loadConfig(process.env);
  const db = new Database(config, Log.create(config));

  @Controller()
  class Bare {
    @Get('v1/agents/:id')
    get(@Param('id') id: string): Promise<unknown> {
      return db.acrossWorkspaces.agent.findFirst({ where: { workspaceId, id, deletedAt: null } });
    }
  }
  @Module({ controllers: [Bare] })
  class BareModule {}

  const app = await NestFactory.create<NestFastifyApplication>(BareModule, new FastifyAdapter(), { logger: false });
  await app.listen(0, '127.0.0.1');
  process.on('disconnect', () => process.exit()).send?.(await app.getUrl());
}

async function rate(url: string, key: string, connections: number): Promise<number> {
  const result = await autocannon({ url, connections, duration: SECONDS, headers: { authorization: `Bearer ${key}` } });
  if (result.non2xx + result.errors > 0) throw new Error(`${result.non2xx + result.errors} requests to ${url} failed.`);
  return result['2xx'] / result.duration;
}

async function compare(): Promise<void> {
  const inquest = await startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } });
  const { workspace } = await inquest.client.getMe();
  const bare = fork(__filename, [workspace.id], { env: inquest.env });
  try {
    const [bareUrl] = (await once(bare, 'message')) as [string];
    const path = `/v1/agents/${itemAt((await inquest.client.listAgents()).items, 0).id}`;
    const { id, key } = await inquest.client.createKey({ name: 'bench' });
    const rows = [];
    for (const connections of CONNECTIONS) {
      const rounds: [number, number][] = [];
      // They take turns, so that a busy machine slows both. The first round warms up.
      for (let round = 0; round <= ROUNDS; round++) {
        rounds.push([await rate(bareUrl + path, key, connections), await rate(inquest.url + path, key, connections)]);
      }
      const measured = rounds.slice(1);
      rows.push({
        connections,
        'bare Nest, per s': Math.round(median(measured.map(([floor]) => floor))),
        'Inquest, per s': Math.round(median(measured.map(([, ours]) => ours))),
        ratio: Number(median(measured.map(([floor, ours]) => ours / floor)).toFixed(2)),
      });
    }
    console.table(rows);
    await inquest.client.revokeKey({ id });
    const { status } = await fetch(inquest.url + path, { headers: { authorization: `Bearer ${key}` } });
    console.log(`The first request after the key was revoked got ${status}.`);
  } finally {
    bare.kill();
    await inquest.stop();
  }
}

void (process.send ? serveBare(itemAt(process.argv, 2)) : compare());
