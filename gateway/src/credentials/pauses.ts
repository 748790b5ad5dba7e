import type { Prisma } from '@inquest/db';
import type { Config } from '@inquest/runtime';
import { DAY_MS, fromNow } from './tokens';

/** A provider does not tell Inquest that someone has left, so only a sign-in shows that they have not. */
export const nextPause = ({ env }: Config): Date => fromNow(env.INQUEST_OIDC_ACCESS_DAYS * DAY_MS);

export const notPaused = (): Prisma.MembershipWhereInput => ({
  OR: [{ pausesAt: null }, { pausesAt: { gt: new Date() } }],
});
