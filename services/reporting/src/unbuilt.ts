import { Injectable } from '@nestjs/common';
import { InquestError } from '@inquest/contracts';
import { Works } from '@inquest/jobs';

@Injectable()
export class Unbuilt {
  @Works('purgeReports')
  async purgeReports(): Promise<never> {
    throw new InquestError('INTERNAL', 'purgeReports is not built yet.');
  }
}
