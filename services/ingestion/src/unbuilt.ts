import { Injectable } from '@nestjs/common';
import { InquestError } from '@inquest/contracts';
import { Handles } from '@inquest/rpc';

@Injectable()
export class Unbuilt {
  @Handles('listChanges')
  async listChanges(): Promise<never> {
    throw new InquestError('INTERNAL', 'listChanges is not built yet.');
  }
}
