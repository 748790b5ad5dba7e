import { randomBytes } from 'node:crypto';
import { Database, newId } from '@inquest/db';
import { Log, type Config } from '@inquest/runtime';
import { writeEntry } from '../audit/audit-log';
import { hashPassword } from '../sign-in/passwords';

/** Resets a password directly in the database. Without an email address, it resets the operator's password. */
export async function resetPassword(config: Config, address?: string): Promise<{ email: string; password: string }> {
  const db = new Database(config, Log.create(config));
  try {
    const where = address ? { email: address.trim().toLowerCase() } : { operator: true };
    const user = await db.prisma.user.findFirst({ where, include: { memberships: true } });
    if (!user) throw new Error(`There is no account for ${address ?? 'the operator'}.`);
    if (!user.email)
      throw new Error("Nobody has claimed the operator's account. Restart Inquest for a new set-up link.");
    const password = randomBytes(15).toString('base64url');
    const passwordHash = await hashPassword(password);
    await db.transaction(async (tx) => {
      await tx.prisma.user.update({ where: { id: user.id }, data: { passwordHash } });
      await tx.prisma.passwordAttempt.deleteMany();
      for (const { workspaceId, userId } of user.memberships) {
        await tx.prisma.session.deleteMany({ where: { workspaceId, userId } });
        await tx.prisma.membership.updateMany({ where: { workspaceId, userId }, data: { pausesAt: null } });
        const action = { id: newId(), workspaceId, userId, targetId: userId };
        await writeEntry(tx, { ...action, operation: 'resetPassword', address: 'command line' }, 'ok');
      }
    });
    return { email: user.email, password };
  } finally {
    await db.close();
  }
}
