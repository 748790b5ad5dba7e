import { BUILT_IN_ROLES, type Language, type WorkspaceSettings } from '@inquest/contracts';
import { newId, type Transaction, type Workspace } from '@inquest/db';

/** Raw data takes gigabytes a day on a busy system, and no report needs it. */
const SETTINGS: WorkspaceSettings = { retention: { rawData: 30 } };

/** Creates a workspace with the built-in roles and its first admin. */
export async function insertWorkspace(
  { prisma }: Transaction,
  { name, language, adminId }: { name: string; language: Language; adminId: string },
): Promise<Workspace> {
  const roles = Object.entries(BUILT_IN_ROLES).map(([role, permissions]) => ({
    id: newId(),
    name: role,
    permissions: [...permissions],
    builtIn: true,
  }));
  const workspace = await prisma.workspace.create({
    data: { id: newId(), name, language, settings: SETTINGS, roles: { createMany: { data: roles } } },
  });
  const admin = roles.find((role) => role.name === 'admin');
  if (!admin) throw new Error('The built-in roles have no admin.');
  // `enteredAt` is set far in the past, so that the admin's next sign-in does not land in the new workspace.
  await prisma.membership.create({
    data: { workspaceId: workspace.id, userId: adminId, roleId: admin.id, enteredAt: new Date(0) },
  });
  return workspace;
}
