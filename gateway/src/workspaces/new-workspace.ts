import { BUILT_IN_ROLES, type Language, type WorkspaceSettings } from '@inquest/contracts';
import { newId, type Transaction, type Workspace } from '@inquest/db';

/** Raw data takes gigabytes a day on a busy system, and no report needs it. */
const SETTINGS: WorkspaceSettings = { retention: { rawData: 30 } };

/** A workspace with the built-in roles and its first admin. */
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
  const roleId = roles.find((role) => role.name === 'admin')!.id;
  // Making a workspace is not entering it.
  await prisma.membership.create({
    data: { workspaceId: workspace.id, userId: adminId, roleId, enteredAt: new Date(0) },
  });
  return workspace;
}
