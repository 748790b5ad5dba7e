import { Injectable } from '@nestjs/common';
import type { CustomCheck } from '@inquest/catalogue';
import { InquestError, type Input, type Output, type SystemReading } from '@inquest/contracts';
import { type CallContext, Handles, Rpc, workspaceCaller } from '@inquest/rpc';
import { Engine } from '../analysis/engine';
import type { EngineInput } from '../analysis/engine.worker';
import { Declarations } from '../system/declarations.service';

const HOUR = 3_600_000;
/** Connectors read the minutes around this time most finely. */
const NOTICED_BEFORE_END = 5 * 60_000;

interface Hour {
  to: number;
  kinds: string[];
  checks: CustomCheck[];
  /** Nobody waits for a background reading, so it puts less load on each source. */
  background: boolean;
}

/** Reads an hour of the workspace's connections as a diagnosis would, but with no alert. */
@Injectable()
export class SystemReadings {
  constructor(
    private readonly rpc: Rpc,
    private readonly engine: Engine,
    private readonly declarations: Declarations,
  ) {}

  async read(
    workspaceId: string,
    { to, kinds, checks, background }: Hour,
    signal?: AbortSignal,
  ): Promise<{ input: EngineInput; sources: Omit<SystemReading, 'telemetry'>[] }> {
    const noticedAt = to - NOTICED_BEFORE_END;
    const question = { alert: null, service: null, query: null };
    const subject = {
      ...question,
      from: new Date(to - HOUR).toISOString(),
      noticedAt: new Date(noticedAt).toISOString(),
      to: new Date(to).toISOString(),
      onset: null,
      suspects: [],
      checks,
      ...(background && { backtest: true }),
    };
    const [{ readings }, declarations] = await Promise.all([
      this.rpc.call('readSystem', { kinds, subject }, workspaceCaller(workspaceId), { signal }),
      this.declarations.of(workspaceId),
    ]);
    const telemetry = readings.map((one) => (one.telemetry ? Buffer.from(one.telemetry, 'base64') : {}));
    return {
      input: {
        question: { ...question, relatedAlerts: [], noticedAt, until: to },
        sources: [...telemetry, { declarations }],
      },
      sources: readings.map(({ telemetry: _telemetry, ...source }) => source),
    };
  }

  @Handles('tryCheck')
  async try({ yaml, to: asked }: Input<'tryCheck'>, { caller }: CallContext): Promise<Output<'tryCheck'>> {
    const { readCheck } = await import('../system/read-check');
    const check = readCheck(yaml);
    const to = Math.min(asked ? Date.parse(asked) : Infinity, Date.now());
    const from = to - HOUR;
    if (from < 0) throw new InquestError('INVALID_INPUT', 'to: must be after 1970.');
    const hour = { to, kinds: ['prometheus'], checks: [check], background: false };
    const { input, sources } = await this.read(caller.workspaceId, hour);
    if (!sources.length)
      throw new InquestError('CONFLICT', 'The workspace has no Prometheus connection to try the check against.');
    const trial = await this.engine.bulk.run('trial', { input, check, from, to });
    const failures = sources
      .filter(({ status }) => status !== 'ok')
      .map(({ connectionName, note }) => ({ en: `${connectionName}: ${note}`, zh: `${connectionName}：${note}` }));
    return {
      ...trial,
      from: new Date(from).toISOString(),
      to: new Date(to).toISOString(),
      gaps: [...failures, ...trial.gaps],
    };
  }
}
