import { Injectable } from '@nestjs/common';
import { InquestError } from '@inquest/contracts';
import { Works } from '@inquest/jobs';
import { Handles } from '@inquest/rpc';

@Injectable()
export class Unbuilt {
  @Handles('discoverTools')
  async discoverTools(): Promise<never> {
    throw new InquestError('INTERNAL', 'discoverTools is not built yet.');
  }

  @Handles('callTool')
  async callTool(): Promise<never> {
    throw new InquestError('INTERNAL', 'callTool is not built yet.');
  }

  @Handles('readToolResult')
  async readToolResult(): Promise<never> {
    throw new InquestError('INTERNAL', 'readToolResult is not built yet.');
  }

  @Handles('recordAudit')
  async recordAudit(): Promise<never> {
    throw new InquestError('INTERNAL', 'recordAudit is not built yet.');
  }

  @Works('purgeToolResults')
  async purgeToolResults(): Promise<never> {
    throw new InquestError('INTERNAL', 'purgeToolResults is not built yet.');
  }
}
