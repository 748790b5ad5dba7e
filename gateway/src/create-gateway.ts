import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Config } from '@inquest/runtime';

export async function createGateway(root: DynamicModule, _config: Config): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter();
  adapter.getInstance().get('/readyz', async () => ({ ok: true }));
  return NestFactory.create<NestFastifyApplication>(root, adapter, { logger: false, abortOnError: false });
}
