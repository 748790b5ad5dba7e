import { Injectable } from '@nestjs/common';
import type { Input, Output } from '@inquest/contracts';
import { iso } from '@inquest/db';
import { Handles } from '@inquest/rpc';
import { isTooLong, namedRange } from './request';

@Injectable()
export class TimeRangeService {
  @Handles('readTimeRange')
  async read({ query, timeZone }: Input<'readTimeRange'>): Promise<Output<'readTimeRange'>> {
    const now = new Date();
    const range = await namedRange(query, now, timeZone);
    return {
      range: range && { from: iso(range.from), to: iso(range.to), tooLong: isTooLong(range.from, range.to ?? now) },
    };
  }
}
