import type { AvailableTool, Output, PersonalThing } from '@inquest/contracts';
import type { Transaction } from '@inquest/db';
import type { LeanDiagnostic } from './visible';

interface Source extends PersonalThing {
  id: string;
  ownerId: string | null;
}

/**
 * Lists the personal connections and bases that a private diagnosis has read, or that its unfinished run may still
 * read. Deleted ones are listed too, because their owner is no longer known.
 */
export async function personalThings(
  tx: Transaction,
  { workspaceId, id: diagnosticId, ownerId, settled }: LeanDiagnostic,
): Promise<PersonalThing[]> {
  const sources = await tx.query<Source>(
    `SELECT id, kind, name, owner_id AS "ownerId" FROM v_sources WHERE workspace_id = $1 AND (owner_id IS NULL OR owner_id = $2)`,
    [workspaceId, ownerId],
  );
  const steps = await tx.prisma.step.findMany({
    where: { workspaceId, diagnosticId, kind: { in: ['discovery', 'retrieval'] } },
    select: { kind: true, result: true, error: true },
  });
  const ofWorkspace = new Set(sources.filter((source) => source.ownerId === null).map(({ id }) => id));
  const own = sources.filter((source) => source.ownerId !== null);
  const discoveries = steps.filter(({ kind }) => kind === 'discovery');

  // A run calls only the tools that it discovered, and its evidence names even those that it did not call.
  const connections = discoveries
    .flatMap(({ result }) => (result ?? []) as AvailableTool[])
    .filter(({ connectionId }) => !ofWorkspace.has(connectionId))
    .map(({ connectionName }): PersonalThing => ({ kind: 'connection', name: connectionName }));
  const unreachable = own.filter(
    ({ kind, name }) => kind === 'connection' && discoveries.some(({ error }) => error?.includes(`${name}: `)),
  );
  const documents = steps
    .filter(({ kind }) => kind === 'retrieval')
    .flatMap(({ result }) => (result as Output<'retrieveForPlan'> | null)?.items ?? [])
    .filter(({ knowledgeBaseId }) => !ofWorkspace.has(knowledgeBaseId))
    .map(({ documentName }): PersonalThing => ({ kind: 'document', name: documentName }));

  const all = [...documents, ...connections, ...unreachable, ...(settled ? [] : own)];
  return [...new Map(all.map(({ kind, name }) => [`${kind} ${name}`, { kind, name }])).values()];
}
