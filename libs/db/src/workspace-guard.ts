import { Prisma, type PrismaClient } from './generated/client';

type Fields = Record<string, unknown>;

function hasWorkspaceColumn(model: string): boolean {
  const fields = (Prisma as unknown as Record<string, Fields>)[`${model}ScalarFieldEnum`];
  if (!fields) throw new Error(`Prisma has no model named ${model}`);
  return 'workspaceId' in fields;
}

/** Looks inside compound unique keys too, which Prisma names like `workspaceId_name`. */
function namesWorkspace(fields: Fields | undefined): boolean {
  if (!fields) return false;
  if (typeof fields.workspaceId === 'string') return true;
  return Object.entries(fields).some(([key, value]) => key.includes('_') && namesWorkspace(value as Fields));
}

/** Wraps a client so that it refuses to read or change a tenant's table unless the query names one workspace. */
export function requireWorkspace(client: PrismaClient): PrismaClient {
  return client.$extends({
    query: {
      $allModels: {
        $allOperations({ model, operation, args, query }) {
          if (
            !operation.startsWith('create') &&
            hasWorkspaceColumn(model) &&
            !namesWorkspace((args as { where?: Fields }).where)
          ) {
            throw new Error(`${model}.${operation} has no workspaceId in its where`);
          }
          return query(args);
        },
      },
    },
  }) as unknown as PrismaClient;
}
