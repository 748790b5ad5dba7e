import { Injectable } from '@nestjs/common';
import { InquestError } from '@inquest/contracts';
import { Works } from '@inquest/jobs';
import { Handles } from '@inquest/rpc';

@Injectable()
export class Unbuilt {
  @Handles('retrieveForPlan')
  async retrieveForPlan(): Promise<never> {
    throw new InquestError('INTERNAL', 'retrieveForPlan is not built yet.');
  }

  @Handles('findSimilarCases')
  async findSimilarCases(): Promise<never> {
    throw new InquestError('INTERNAL', 'findSimilarCases is not built yet.');
  }

  @Works('syncCase')
  async syncCase(): Promise<never> {
    throw new InquestError('INTERNAL', 'syncCase is not built yet.');
  }

  @Works('disputeCase')
  async disputeCase(): Promise<never> {
    throw new InquestError('INTERNAL', 'disputeCase is not built yet.');
  }
}
