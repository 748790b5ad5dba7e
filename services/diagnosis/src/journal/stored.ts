import type { Checkpoint, Evidence, Message, Run, Step } from '@inquest/contracts';
import {
  iso,
  type Checkpoint as CheckpointRow,
  type Evidence as EvidenceRow,
  type Message as MessageRow,
  type Run as RunRow,
  type Step as StepRow,
} from '@inquest/db';
import type { StoredStep } from './entry';

// The casts here are safe, because only `append` writes these rows, and from the same types.

function own<Row extends { workspaceId: string; diagnosticId: string }>({
  workspaceId: _workspace,
  diagnosticId: _diagnostic,
  ...fields
}: Row): Omit<Row, 'workspaceId' | 'diagnosticId'> {
  return fields;
}

export const toStoredStep = (row: StepRow): StoredStep =>
  ({ ...own(row), arguments: row.arguments as Step['arguments'], startedAt: iso(row.startedAt) }) as StoredStep;
export const toEvidence = (row: EvidenceRow): Evidence =>
  ({ ...own(row), from: iso(row.from), to: iso(row.to), createdAt: iso(row.createdAt) }) as Evidence;
export const toCheckpoint = (row: CheckpointRow): Checkpoint =>
  ({ ...own(row), createdAt: iso(row.createdAt) }) as Checkpoint;
export const toRun = ({ id, kind, status, error, agentId, experienceIds, createdAt, finishedAt }: RunRow): Run =>
  ({ id, kind, status, error, agentId, experienceIds, createdAt: iso(createdAt), finishedAt: iso(finishedAt) }) as Run;
export const toMessage = (row: MessageRow): Message => ({ ...own(row), createdAt: iso(row.createdAt) }) as Message;
