import { z } from 'zod';

const roleRules = z.array(
  z.strictObject({ group: z.string().min(1), role: z.string().min(1), workspaceId: z.string().optional() }),
);

export type RoleRule = z.infer<typeof roleRules>[number];

export function parseRoleRules(json = '[]'): RoleRule[] {
  try {
    return roleRules.parse(JSON.parse(json));
  } catch {
    throw new Error(
      'INQUEST_OIDC_ROLES: must be JSON such as [{"group": "sre", "role": "admin"}, {"group": "*", "role": "viewer"}]',
    );
  }
}

/**
 * Reads the groups, or returns null if the claim is absent. `claim` is a name that may hold dots, or a path such as
 * `realm_access.roles`.
 */
export function groupsIn(claims: Record<string, unknown>, claim: string): string[] | null {
  const value =
    claims[claim] ??
    claim.split('.').reduce<unknown>((inner, key) => (inner as typeof claims | undefined)?.[key], claims);
  return value == null ? null : [value].flat().map(String);
}

/** Gives the role in each workspace, from the first rule that matches. */
export function rolesFor(rules: RoleRule[], groups: string[], firstWorkspaceId: string): Map<string, string> {
  const roles = new Map<string, string>();
  for (const { group, role, workspaceId = firstWorkspaceId } of rules) {
    if (!roles.has(workspaceId) && (group === '*' || groups.includes(group))) roles.set(workspaceId, role);
  }
  return roles;
}
