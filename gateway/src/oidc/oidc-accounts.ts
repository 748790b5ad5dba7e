import { Injectable } from '@nestjs/common';
import { email as emailAddress } from '@inquest/contracts';
import { auditing, Database, newId, type Role, type User } from '@inquest/db';
import { toStorable } from '@inquest/redaction';
import { Config } from '@inquest/runtime';
import { nextPause } from '../credentials/pauses';
import { handOverSenderKeys, removePerson } from '../keys/revoking';
import { isLastAdmin } from '../people/members.service';
import { changePeople, roleNamed } from '../people/roles.service';
import { FirstStart } from '../workspaces/first-start';
import type { Claims } from './provider';
import { Refusal } from './refusal';
import { groupsIn, parseRoleRules, rolesFor, type RoleRule } from './role-rules';

const maySend = (role?: Role): boolean => role?.permissions.includes('alerts:ingest') ?? false;

/** Turns what the provider says of a person into an account and its memberships. */
@Injectable()
export class OidcAccounts {
  private readonly rules: RoleRule[];

  constructor(
    private readonly db: Database,
    private readonly config: Config,
    private readonly firstStart: FirstStart,
  ) {
    this.rules = parseRoleRules(config.env.INQUEST_OIDC_ROLES);
  }

  /** Finds or creates the account, applies its roles, and resolves to the user's id. */
  async admit(
    claims: Claims,
    { signedInAs, address }: { signedInAs?: string | null; address: string },
  ): Promise<string> {
    const groups = groupsIn(claims, this.config.env.INQUEST_OIDC_GROUPS_CLAIM);
    const roles = rolesFor(this.rules, groups ?? [], this.firstStart.operator.workspaceId);
    const { id: userId, passwordHash } = await this.accountOf(claims, signedInAs, roles.size > 0);
    const held = await this.db.acrossWorkspaces.membership.findMany({ where: { userId, fromOidc: true } });
    const lost = held.map(({ workspaceId }) => workspaceId).filter((workspaceId) => !roles.has(workspaceId));
    // A misconfigured provider sends no groups at all, and that must not delete everyone's keys.
    if (lost.length && !groups) throw new Refusal('NO_ROLE');
    for (const workspaceId of [...lost, ...roles.keys()]) {
      const role = roles.get(workspaceId);
      const details = { role: role ?? null };
      const action = {
        id: newId(),
        workspaceId,
        userId,
        operation: 'applyOidcRole',
        targetId: userId,
        details,
        address,
      };
      await auditing(
        () => action,
        () => this.setRole(workspaceId, userId, role),
      );
    }
    // A membership that an admin gave to someone with a password does not depend on the provider, so it never pauses.
    await this.db.acrossWorkspaces.membership.updateMany({
      where: { userId, ...(passwordHash && { fromOidc: true }) },
      data: { pausesAt: nextPause(this.config) },
    });
    return userId;
  }

  private async accountOf(claims: Claims, signedInAs: string | null | undefined, mayJoin: boolean): Promise<User> {
    const { user } = this.db.prisma;
    const oidcIdentity = JSON.stringify([claims.iss, claims.sub]);
    const known = await user.findUnique({ where: { oidcIdentity } });
    if (known) return known;
    const email = emailAddress.safeParse(claims.email).data;
    if (!email || String(claims.email_verified) === 'false') throw new Refusal('NO_EMAIL');
    const sameEmail = await user.findUnique({ where: { email } });
    // Inquest never verified a local account's address, so the same address does not prove the same person.
    if (sameEmail && sameEmail.id !== signedInAs) throw new Refusal('EMAIL_TAKEN');
    if (sameEmail) return user.update({ where: { id: sameEmail.id }, data: { oidcIdentity } });
    if (!mayJoin) throw new Refusal('NO_ROLE');
    return user.create({
      data: { id: newId(), email, oidcIdentity, name: toStorable(String(claims.name || email).slice(0, 200)) },
    });
  }

  /** A membership that an admin gave is left alone. */
  private setRole(workspaceId: string, userId: string, name: string | undefined): Promise<void> {
    return changePeople(this.db, workspaceId, async (tx) => {
      const { membership, invitation } = tx.prisma;
      const where = { workspaceId, userId };
      const role = name ? await roleNamed(tx, workspaceId, name) : undefined;
      if (name && !role)
        throw new Error(`INQUEST_OIDC_ROLES names the role ${name}, which workspace ${workspaceId} does not have`);
      const held = await membership.findFirst({ where, include: { role: true } });
      if (held?.roleId === role?.id || (held && (!held.fromOidc || (await isLastAdmin(tx, held.role))))) return;
      await invitation.deleteMany({ where: { workspaceId, invitedById: userId } });
      // No admin is present to be warned that alerts would stop, so the sender keys are handed over.
      if (maySend(held?.role) && !maySend(role)) await handOverSenderKeys(tx, where);
      if (!role) await removePerson(tx, where);
      else if (held) await membership.updateMany({ where, data: { roleId: role.id } });
      else await membership.create({ data: { ...where, roleId: role.id, fromOidc: true } });
    });
  }
}
