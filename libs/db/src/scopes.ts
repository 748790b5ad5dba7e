import { found, type Principal, type AllowedResources } from '@inquest/contracts';
import type { MessageView, PrismaClient } from './generated/client';

/** The `where` for the diagnostics that a caller may see, and for anything that follows their visibility. */
export function visibleTo({ workspaceId, userId }: Principal): {
  workspaceId: string;
  OR: ({ shared: true } | { ownerId: string })[];
} {
  return { workspaceId, OR: userId ? [{ shared: true }, { ownerId: userId }] : [{ shared: true }] };
}

export type MessageHead = Omit<MessageView, 'content'>;

/** A message is as visible as its diagnostic. */
export async function visibleMessage(prisma: PrismaClient, caller: Principal, id: string): Promise<MessageHead> {
  const message = await prisma.messageView.findFirst({
    where: { workspaceId: caller.workspaceId, id },
    omit: { content: true },
  });
  const visible =
    message && (await prisma.diagnosticView.count({ where: { ...visibleTo(caller), id: message.diagnosticId } }));
  return found(visible ? message : null, 'message');
}

/** The `where` for the connections or knowledge bases that a caller may use. The workspace's own have no owner. */
export function usableBy(
  { workspaceId, userId }: Principal,
  { personal, allowedIds }: AllowedResources = { personal: true, allowedIds: null },
): { workspaceId: string; OR: { ownerId: string | null }[]; AND: { id: { in: string[] } }[] } {
  return {
    workspaceId,
    OR: personal && userId ? [{ ownerId: null }, { ownerId: userId }] : [{ ownerId: null }],
    AND: allowedIds ? [{ id: { in: allowedIds } }] : [],
  };
}
