import { Injectable } from '@nestjs/common';
import { InquestError, type Caller } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { EngineInputs } from '../analysis/engine-inputs';
import type { EngineInput } from '../analysis/engine.worker';
import { toStoredStep } from '../journal/stored';
import { visibleWithAnalysis } from './visible';

/** Gives what a diagnosis's last analysis read, to whoever may see that diagnosis. */
@Injectable()
export class AnalysedData {
  constructor(
    private readonly db: Database,
    private readonly inputs: EngineInputs,
  ) {}

  async of(caller: Caller, id: string): Promise<EngineInput> {
    const diagnostic = await visibleWithAnalysis(this.db.prisma, caller, id);
    if (!diagnostic.analysis) throw new InquestError('CONFLICT', 'This diagnosis has not analysed any data.');
    const where = { workspaceId: diagnostic.workspaceId, diagnosticId: id, id: { in: diagnostic.analysedStepIds } };
    const steps = await this.db.prisma.step.findMany({ where, orderBy: { number: 'asc' } });
    return this.inputs.of(diagnostic, steps.map(toStoredStep));
  }
}
