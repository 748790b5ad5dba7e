import { Injectable } from '@nestjs/common';
import { InquestError } from '@inquest/contracts';
import { Works } from '@inquest/jobs';
import { Handles } from '@inquest/rpc';

@Injectable()
export class Unbuilt {
  @Handles('startDiagnostic')
  async startDiagnostic(): Promise<never> {
    throw new InquestError('INTERNAL', 'startDiagnostic is not built yet.');
  }

  @Handles('startIncidentDiagnostic')
  async startIncidentDiagnostic(): Promise<never> {
    throw new InquestError('INTERNAL', 'startIncidentDiagnostic is not built yet.');
  }

  @Handles('startSnapshotDiagnostic')
  async startSnapshotDiagnostic(): Promise<never> {
    throw new InquestError('INTERNAL', 'startSnapshotDiagnostic is not built yet.');
  }

  @Handles('startSampleDiagnostic')
  async startSampleDiagnostic(): Promise<never> {
    throw new InquestError('INTERNAL', 'startSampleDiagnostic is not built yet.');
  }

  @Handles('listDiagnostics')
  async listDiagnostics(): Promise<never> {
    throw new InquestError('INTERNAL', 'listDiagnostics is not built yet.');
  }

  @Handles('getDiagnostic')
  async getDiagnostic(): Promise<never> {
    throw new InquestError('INTERNAL', 'getDiagnostic is not built yet.');
  }

  @Handles('getEvidenceChain')
  async getEvidenceChain(): Promise<never> {
    throw new InquestError('INTERNAL', 'getEvidenceChain is not built yet.');
  }

  @Handles('exportSnapshot')
  async exportSnapshot(): Promise<never> {
    throw new InquestError('INTERNAL', 'exportSnapshot is not built yet.');
  }

  @Handles('cancelDiagnostic')
  async cancelDiagnostic(): Promise<never> {
    throw new InquestError('INTERNAL', 'cancelDiagnostic is not built yet.');
  }

  @Handles('shareDiagnostic')
  async shareDiagnostic(): Promise<never> {
    throw new InquestError('INTERNAL', 'shareDiagnostic is not built yet.');
  }

  @Handles('rerunDiagnostic')
  async rerunDiagnostic(): Promise<never> {
    throw new InquestError('INTERNAL', 'rerunDiagnostic is not built yet.');
  }

  @Handles('deleteDiagnostic')
  async deleteDiagnostic(): Promise<never> {
    throw new InquestError('INTERNAL', 'deleteDiagnostic is not built yet.');
  }

  @Works('advanceRun')
  async advanceRun(): Promise<never> {
    throw new InquestError('INTERNAL', 'advanceRun is not built yet.');
  }

  @Works('resumeRun')
  async resumeRun(): Promise<never> {
    throw new InquestError('INTERNAL', 'resumeRun is not built yet.');
  }

  @Works('purgeDiagnostic')
  async purgeDiagnostic(): Promise<never> {
    throw new InquestError('INTERNAL', 'purgeDiagnostic is not built yet.');
  }
}
