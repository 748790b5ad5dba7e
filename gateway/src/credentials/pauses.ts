import type { Prisma } from '@inquest/db';
import type { Config } from '@inquest/runtime';
import { DAY_MS, fromNow } from './tokens';

/**
 * An identity provider does not tell Inquest when someone leaves, so their access pauses at this time unless they sign
 * in again.
 */
export const nextPause = ({ env }: Config): Date => fromNow(env.INQUEST_OIDC_ACCESS_DAYS * DAY_MS);

export const notPaused = (): Prisma.MembershipWhereInput => ({
  OR: [{ pausesAt: null }, { pausesAt: { gt: new Date() } }],
});
