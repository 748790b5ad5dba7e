import { Injectable } from '@nestjs/common';
import { InquestError } from '@inquest/contracts';
import { Works } from '@inquest/jobs';

@Injectable()
export class Unbuilt {
  @Works('purgeFeedback')
  async purgeFeedback(): Promise<never> {
    throw new InquestError('INTERNAL', 'purgeFeedback is not built yet.');
  }
}
