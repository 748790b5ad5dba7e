import { Injectable } from '@nestjs/common';
import { found, jobs, SERVICES, type Input, type JobName, type Output } from '@inquest/contracts';
import { Database, iso, newestFirst, olderThan, toPage } from '@inquest/db';
import { queuesOf, retryFailed } from '@inquest/jobs';
import { Directory, Handles, type CallContext } from '@inquest/rpc';
import { Redis } from '@inquest/runtime';
import { VERSION } from '../version';
import { WriteCheck } from './write-check';

@Injectable()
export class SystemService {
  constructor(
    private readonly db: Database,
    private readonly redis: Redis,
    private readonly directory: Directory,
    private readonly writes: WriteCheck,
  ) {}

  @Handles('getSystemHealth')
  async health(_input: Input<'getSystemHealth'>, { caller }: CallContext): Promise<Output<'getSystemHealth'>> {
    return {
      version: VERSION,
      redis: this.redis.isUp,
      redisFault: this.redis.fault,
      writeFault: await this.writes.fault(),
      services: SERVICES.map((name) => ({ name, replicas: this.directory.count(name) })),
      queues: (await queuesOf(this.db, caller.workspaceId)).map((queue) => ({
        ...queue,
        oldestAt: iso(queue.oldestAt),
      })),
    };
  }

  @Handles('listFailedJobs')
  async failed(
    { limit, cursor }: Input<'listFailedJobs'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listFailedJobs'>> {
    const rows = await this.db.prisma.outbox.findMany({
      where: { workspaceId, failedAt: { not: null }, ...olderThan(cursor) },
      ...newestFirst(limit),
    });
    return toPage(rows, limit, ({ id, name, payload, attempts, error, failedAt }) => {
      if (!failedAt) throw new Error(`The job ${id} was listed as failed, but has not failed.`);
      return {
        id,
        name,
        payload,
        attempts,
        error,
        failedAt: iso(failedAt),
        final: jobs[name as JobName]?.final ?? false,
      };
    });
  }

  @Handles('retryJob')
  async retry({ id }: Input<'retryJob'>, { caller }: CallContext): Promise<Output<'retryJob'>> {
    return found((await retryFailed(this.db, caller.workspaceId, id)) ? {} : null, 'failed job');
  }
}
