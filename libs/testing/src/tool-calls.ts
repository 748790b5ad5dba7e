import { randomUUID } from 'node:crypto';
import type { Request, Subject } from '@inquest/contracts';

const MINUTE = 60_000;

/** Makes a subject that was noticed five minutes before `now`, with a window that starts an hour before that. */
export function subjectAt(now = Date.now(), fields: Partial<Subject> = {}): Subject {
  const before = (minutes: number): string => new Date(now - minutes * MINUTE).toISOString();
  const times = { from: before(65), noticedAt: before(5), to: before(0) };
  return { alert: null, query: null, service: null, onset: null, suspects: [], ...times, ...fields };
}

/** The input of `callTool` for a new step. */
export function toolStep(connectionId: string, tool: string, args = {}, subject = subjectAt()): Request<'callTool'> {
  const ids = { diagnosticId: randomUUID(), runId: randomUUID(), stepId: randomUUID() };
  return { ...ids, connectionId, tool, arguments: args, subject, scope: { personal: true, allowedIds: null } };
}
