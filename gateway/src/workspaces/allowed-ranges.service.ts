import { isIP } from 'node:net';
import { Injectable } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import { found, InquestError, type AllowedRange, type Input, type Output } from '@inquest/contracts';
import { Database, iso, newestFirst, newId, olderThan, toPage, type AllowedRange as RangeRow } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { requireOperator } from '../credentials/grants';

const toRange = (row: RangeRow): AllowedRange => ({ ...row, createdAt: iso(row.createdAt) });

/** A bare address becomes a range of one. Short forms such as `10/8` are refused, because parsers disagree on them. */
function toCidr(text: string): string {
  const version = isIP(text.replace(/\/.*/s, ''));
  const cidr = text.includes('/') ? text : `${text}/${version === 4 ? 32 : 128}`;
  if (!version || !ipaddr.isValidCIDR(cidr)) {
    const message = 'must be an address, or a range such as 10.0.0.0/8';
    throw new InquestError('INVALID_INPUT', `cidr: ${message}`, { errors: [{ field: 'cidr', message }] });
  }
  return `${(version === 4 ? ipaddr.IPv4 : ipaddr.IPv6).networkAddressFromCIDR(cidr)}/${ipaddr.parseCIDR(cidr)[1]}`;
}

@Injectable()
export class AllowedRangesService {
  constructor(private readonly db: Database) {}

  @Handles('listAllowedRanges')
  async list(
    { limit, cursor }: Input<'listAllowedRanges'>,
    { caller }: CallContext,
  ): Promise<Output<'listAllowedRanges'>> {
    requireOperator(caller);
    return toPage(
      await this.db.prisma.allowedRange.findMany({ where: olderThan(cursor), ...newestFirst(limit) }),
      limit,
      toRange,
    );
  }

  @Handles('addAllowedRange')
  async add({ cidr: typed, note }: Input<'addAllowedRange'>, { caller }: CallContext): Promise<AllowedRange> {
    requireOperator(caller);
    const cidr = toCidr(typed);
    return toRange(
      await this.db.prisma.allowedRange.upsert({
        where: { cidr },
        create: { id: newId(), cidr, note },
        update: { note },
      }),
    );
  }

  @Handles('removeAllowedRange')
  async remove({ id }: Input<'removeAllowedRange'>, { caller }: CallContext): Promise<Output<'removeAllowedRange'>> {
    requireOperator(caller);
    const { count } = await this.db.prisma.allowedRange.deleteMany({ where: { id } });
    found(count || null, 'range');
    return {};
  }
}
