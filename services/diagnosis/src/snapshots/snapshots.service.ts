import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { InquestError, type Input, type Output } from '@inquest/contracts';
import { Handles, type CallContext } from '@inquest/rpc';
import { AgentsService } from '../agents/agents.service';
import { Engine } from '../analysis/engine';
import { AnalysedData } from '../diagnostics/analysed-data';
import { Starter } from '../diagnostics/starter';

const SAMPLE = 'sample-incident.zip';

@Injectable()
export class SnapshotsService {
  constructor(
    private readonly engine: Engine,
    private readonly data: AnalysedData,
    private readonly agents: AgentsService,
    private readonly starter: Starter,
  ) {}

  @Handles('startSnapshotDiagnostic')
  async upload(
    { files, agentId, useModel }: Input<'startSnapshotDiagnostic'>,
    { caller }: CallContext,
  ): Promise<Output<'startSnapshotDiagnostic'>> {
    const agent = await this.agents.choose(caller.workspaceId, agentId);
    const imported = await this.engine.bulk.run('importSnapshot', files);
    if ('refusal' in imported)
      throw new InquestError(
        imported.refusal.code === 'TOO_LARGE' ? 'TOO_LARGE' : 'SNAPSHOT_INVALID',
        imported.refusal.message,
      );
    const {
      question: { noticedAt, until, ...question },
      telemetry,
      description,
    } = imported;
    const asked = {
      ...question,
      noticedAt: new Date(noticedAt),
      from: null,
      to: until === null ? null : new Date(until),
    };
    return this.starter.start(caller, {
      asked,
      agent,
      useModel,
      snapshot: { description, telemetry: telemetry as Uint8Array<ArrayBuffer> },
    });
  }

  @Handles('startSampleDiagnostic')
  async sample(_input: Input<'startSampleDiagnostic'>, context: CallContext): Promise<Output<'startSampleDiagnostic'>> {
    const base64 = await readFile(join(__dirname, SAMPLE), 'base64');
    return this.upload({ files: [{ name: SAMPLE, contentType: 'application/zip', base64 }] }, context);
  }

  @Handles('exportSnapshot')
  async export({ id }: Input<'exportSnapshot'>, { caller }: CallContext): Promise<Output<'exportSnapshot'>> {
    const base64 = await this.engine.bulk.run('exportSnapshot', await this.data.of(caller, id));
    return { name: `snapshot-${id}.zip`, contentType: 'application/zip', base64 };
  }
}
