import { z } from 'zod';
import type { Permission } from './core/permissions';
import { plainIssue } from './core/plain-issue';
import { diagnosisErrors } from './diagnosis';
import { feedbackErrors } from './feedback';
import { gatewayErrors } from './gateway';
import { ingestionErrors } from './ingestion';
import { knowledgeErrors } from './knowledge';
import { reportingErrors } from './reporting';
import { toolsErrors } from './tools';

/** Every stable error code, with its HTTP status. */
export const errorStatuses = {
  INVALID_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  TOO_LARGE: 413,
  RATE_LIMITED: 429,
  INTERNAL: 500,
  UNAVAILABLE: 503,
  DEADLINE_EXCEEDED: 504,
  ...gatewayErrors,
  ...ingestionErrors,
  ...diagnosisErrors,
  ...toolsErrors,
  ...knowledgeErrors,
  ...reportingErrors,
  ...feedbackErrors,
} as const;

export type ErrorCode = keyof typeof errorStatuses;

/** An error whose message is meant for the caller. Any other error is logged and becomes `INTERNAL`. */
export class InquestError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Further members of the RFC 9457 problem. */
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  get status(): number {
    return errorStatuses[this.code];
  }
}

/** Someone else's id and an unknown id get this same error. */
export function found<Row>(row: Row | null | undefined, what: string): Row {
  if (row == null) throw new InquestError('NOT_FOUND', `There is no such ${what}.`);
  return row;
}

export const lacking = (permission: Permission): InquestError =>
  new InquestError('FORBIDDEN', `This needs the permission ${permission}.`, { permission });

export function invalidInput(error: z.ZodError): InquestError {
  const errors = error.issues
    .slice(0, 10)
    .map((issue) => ({ field: z.core.toDotPath(issue.path), message: plainIssue(issue) }));
  const text = errors.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join('; ');
  return new InquestError('INVALID_INPUT', text, { errors });
}

export const problem = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
});
export type Problem = z.infer<typeof problem>;
