import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, language, name, nothing, page, pageQuery, time } from '../core/primitives';
import { workspaceSettings } from './settings';

export const workspace = z.object({ id, name: z.string(), language, settings: workspaceSettings });

export const allowedRange = z.object({ id, cidr: z.string(), note: z.string(), createdAt: time });

const auditChange = z.object({
  /** Such as `member`, `key` or `connection`. */
  kind: z.string(),
  id,
  name: z.string().nullable(),
  action: z.enum(['added', 'changed', 'removed']),
  /** Only those that differ. A secret is `[REDACTED]` on both sides. */
  fields: z.array(z.object({ field: z.string(), before: z.unknown(), after: z.unknown() })),
});

export const auditEntry = z.object({
  id,
  time,
  userId: id,
  userName: z.string(),
  keyName: z.string().nullable(),
  operation: z.string(),
  targetId: z.string().nullable(),
  /** As it was called then. Null for a private diagnosis and for personal knowledge. */
  targetName: z.string().nullable(),
  changes: z.array(auditChange),
  /** `ok`, or the error's code. */
  outcome: z.string(),
  details: z.record(z.string(), z.unknown()),
  address: z.string(),
});

export const workspaceOperations = operationsOf('gateway', {
  getWorkspace: {
    summary: 'Read the workspace and its settings',
    route: 'GET /v1/workspace',
    permission: 'signed-in',
    input: nothing,
    output: workspace,
  },
  updateWorkspace: {
    summary: "Change the workspace's name, language or settings",
    route: 'PATCH /v1/workspace',
    permission: 'settings:manage',
    input: z.object({ name, language, settings: workspaceSettings }).partial(),
    output: workspace,
  },
  createWorkspace: {
    summary: 'Make a workspace, as the operator. With `keyName`, the reply holds an admin key for it',
    route: 'POST /v1/workspaces',
    permission: 'system:manage',
    status: 201,
    input: z.object({ name, language: language.default('en'), keyName: name.optional() }),
    output: workspace.extend({ key: z.string().nullable() }),
  },
  listAllowedRanges: {
    summary: "List the private address ranges that everyone's connections may use, as the operator",
    route: 'GET /v1/allowed-ranges',
    permission: 'system:manage',
    input: pageQuery,
    output: page(allowedRange),
  },
  addAllowedRange: {
    summary: 'Allow a private address range, as the operator',
    route: 'POST /v1/allowed-ranges',
    permission: 'system:manage',
    status: 201,
    input: z.object({ cidr: z.string().trim().max(100), note: z.string().trim().max(200).default('') }),
    output: allowedRange,
  },
  removeAllowedRange: {
    summary: 'Stop allowing an address range, as the operator',
    route: 'DELETE /v1/allowed-ranges/{id}',
    permission: 'system:manage',
    input: byId,
    output: nothing,
  },
  listAuditLog: {
    summary: 'List who changed what in the workspace, newest first',
    route: 'GET /v1/audit-log',
    permission: 'audit:read',
    input: pageQuery.extend({ userId: id.optional(), operation: name.optional(), targetId: id.optional() }),
    output: page(auditEntry),
  },
});

export type Workspace = z.infer<typeof workspace>;
export type AllowedRange = z.infer<typeof allowedRange>;
export type AuditChange = z.infer<typeof auditChange>;
export type AuditEntry = z.infer<typeof auditEntry>;
