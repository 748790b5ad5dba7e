import 'reflect-metadata';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Module, type INestApplicationContext, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Service } from '@inquest/contracts';
import { JobRunner, Leadership } from '@inquest/jobs';
import { RpcServer } from '@inquest/rpc';
import { Log, type Config } from '@inquest/runtime';
import { startMonitoring } from '../monitoring/monitoring';
import { Platform } from '../host/platform';
import { migrateDatabase } from './migrate-database';

const MODULES: Record<Service, () => Promise<Type>> = {
  gateway: async () => (await import('@inquest/gateway')).GatewayModule,
  ingestion: async () => (await import('@inquest/ingestion')).IngestionModule,
  diagnosis: async () => (await import('@inquest/diagnosis')).DiagnosisModule,
  tools: async () => (await import('@inquest/tools')).ToolsModule,
  knowledge: async () => (await import('@inquest/knowledge')).KnowledgeModule,
  reporting: async () => (await import('@inquest/reporting')).ReportingModule,
  feedback: async () => (await import('@inquest/feedback')).FeedbackModule,
};

/** How long running jobs may take to finish before they return to the queue, and how long the whole stop may take. */
const DRAIN_MS = 5000;
const STOP_MS = 12_000;
/** Other processes reread the list of replicas within this time. */
const NOTICE_MS = 2500;
const PROGRESS_MS = 10_000;

@Module({})
class RootModule {}

export interface RunningServices {
  /** Set if the gateway runs here, and nobody has claimed the operator's account. */
  setupLink?: string;
  stop(): Promise<void>;
}

/** Migrates, and logs its progress only if it is slow, since a first start has dozens of quick migrations. */
async function migrateQuietly(config: Config): Promise<void> {
  const log = Log.create(config);
  let doing = 'Connecting to Postgres';
  const ticker = setInterval(() => log.info({}, doing), PROGRESS_MS);
  await migrateDatabase(config.env.DATABASE_URL, (text) => (doing = text)).finally(() => clearInterval(ticker));
}

/** Migrates, then runs each service as its own Nest application. The gateway's port opens last. */
export async function startServices(config: Config, services: readonly Service[]): Promise<RunningServices> {
  // On a large machine V8 lets garbage grow to several times the live heap, which doubles the peak in a storm.
  setFlagsFromString('--heap-growing-percent=25');
  await migrateQuietly(config);
  const platform = new Platform(config);
  // A library can reject a promise that nothing awaits, as on an unexpected reply. That must not end every diagnosis.
  process.on('unhandledRejection', (err) =>
    platform.log.error({ err }, 'A promise was rejected, and nothing handled it'),
  );
  const monitoring = await startMonitoring(platform, services);
  const apps: INestApplicationContext[] = [];
  const options = { logger: false, abortOnError: false } as const;
  let http: { listen(): Promise<unknown>; close(): Promise<void> } | undefined;
  let setupLink: string | undefined;

  const stop = async (): Promise<void> => {
    const drained = drain(platform, apps, http?.close).catch((err: unknown) =>
      platform.log.warn({ err }, 'Could not drain'),
    );
    await Promise.race([drained, sleep(STOP_MS, undefined, { ref: false })]);
    for (const app of apps) app.get(RpcServer).close();
    await Promise.race([Promise.all([platform.close(), monitoring.close()]), sleep(2000, undefined, { ref: false })]);
  };

  try {
    await platform.redis.start();
    for (const service of services) {
      const root = { module: RootModule, imports: [platform.moduleFor(service), await MODULES[service]()] };
      if (service !== 'gateway') {
        apps.push(await NestFactory.createApplicationContext(root, options));
        continue;
      }
      const { createGateway, SetupService } = await import('@inquest/gateway');
      const app = await createGateway(root, config);
      apps.push(await app.init());
      setupLink = await app.get(SetupService).link();
      http = {
        listen: () => app.listen(config.env.INQUEST_PORT, config.env.INQUEST_HOST),
        close: () => app.getHttpAdapter().close(),
      };
    }
    await Promise.all(apps.map((app) => app.get(RpcServer).listen()));
    await monitoring.listen(apps);
    await platform.directory.open();
    await http?.listen();
  } catch (error) {
    await stop();
    throw error;
  }
  for (const app of apps) {
    app.get(JobRunner).start();
    app.get(Leadership).start();
  }
  return { setupLink, stop };
}

async function drain(
  platform: Platform,
  apps: INestApplicationContext[],
  closeHttp?: () => Promise<void>,
): Promise<void> {
  const deadline = AbortSignal.timeout(DRAIN_MS);
  await Promise.all([
    closeHttp?.(),
    platform.directory.drain().then((othersCall) => (othersCall ? sleep(NOTICE_MS) : undefined)),
    ...apps.flatMap((app) => [app.get(JobRunner).stop(deadline), app.get(Leadership).stop()]),
  ]);
  await Promise.race([
    Promise.all(apps.map((app) => app.get(RpcServer).idle())),
    sleep(DRAIN_MS, undefined, { ref: false }),
  ]);
  await Promise.all(apps.map((app) => app.close()));
}
