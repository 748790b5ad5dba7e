import { Injectable } from '@nestjs/common';
import type { Input, Output } from '@inquest/contracts';
import { Handles, type CallContext } from '@inquest/rpc';
import { Engine } from '../analysis/engine';
import { AnalysedData } from './analysed-data';

@Injectable()
export class EntityAccountsService {
  constructor(
    private readonly engine: Engine,
    private readonly data: AnalysedData,
  ) {}

  @Handles('getEntityAccount')
  async account(
    { id, ...entity }: Input<'getEntityAccount'>,
    { caller }: CallContext,
  ): Promise<Output<'getEntityAccount'>> {
    return this.engine.bulk.run('account', { entity, input: await this.data.of(caller, id) });
  }
}
