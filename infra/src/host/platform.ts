import { Module, type DynamicModule, type Provider } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import type { Service } from '@inquest/contracts';
import { Database, throughOutage } from '@inquest/db';
import { Egress } from '@inquest/egress';
import { JobRunner, Leadership, Outbox } from '@inquest/jobs';
import { Callers, Directory, Handlers, Rpc, RpcServer } from '@inquest/rpc';
import { Config, Log, MarkedMethods, Redis, SecretBox, ThisService } from '@inquest/runtime';

@Module({})
class PlatformModule {}

/** Holds what the services of one process share: the connections to Postgres, Redis and the other services. */
export class Platform {
  readonly log: Log;
  readonly db: Database;
  readonly redis: Redis;
  readonly directory: Directory;
  private readonly rpc: Rpc;
  private readonly outbox: Outbox;
  private readonly egress = new Egress({
    // This is retried, or the caller would mistake a Postgres outage for a failure of the server that it is calling.
    allowedRanges: async () =>
      (await throughOutage(() => this.db.query<{ cidr: string }>('SELECT cidr::text FROM v_allowed_ranges'))).map(
        ({ cidr }) => cidr,
      ),
  });

  constructor(readonly config: Config) {
    this.log = Log.create(config);
    this.db = new Database(config, this.log);
    this.redis = new Redis(config, this.log);
    this.directory = new Directory(this.db, this.log);
    this.rpc = new Rpc(this.directory, config);
    this.outbox = new Outbox(this.redis);
  }

  /** Everything here can be injected anywhere in that service. */
  moduleFor(service: Service): DynamicModule {
    const values = [
      this.config,
      this.db,
      this.redis,
      this.directory,
      this.rpc,
      this.outbox,
      this.egress,
      this.log.child({ service }),
      new SecretBox(this.config.env.INQUEST_SECRET_KEY, this.config.env.INQUEST_SECOND_SECRET_KEY),
      new ThisService(service),
    ];
    const providers: Provider[] = [
      ...values.map((value) => ({ provide: value.constructor, useValue: value })),
      MarkedMethods,
      Handlers,
      RpcServer,
      Callers,
      JobRunner,
      Leadership,
    ];
    return { module: PlatformModule, global: true, imports: [DiscoveryModule], providers, exports: providers };
  }

  async close(): Promise<void> {
    await this.directory.close();
    this.rpc.close();
    this.redis.close();
    await this.db.close();
  }
}
