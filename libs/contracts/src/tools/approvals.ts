import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, page, pageQuery, time } from '../core/primitives';

const status = z.enum(['pending', 'approved', 'refused', 'expired', 'cancelled']);

export const approval = z.object({
  id,
  diagnosticId: id,
  /** The name of whoever started the diagnosis, while it is private to them. Only they can open it, until they share it. */
  privateTo: z.object({ id, name: z.string() }).nullable(),
  stepId: id,
  connectionName: z.string(),
  tool: z.string(),
  description: z.string(),
  /** Exact for those who may decide, but for the connection's own secrets. Redacted for anyone else. */
  arguments: z.record(z.string(), z.unknown()),
  status,
  decidedByName: z.string().nullable(),
  comment: z.string().nullable(),
  createdAt: time,
  expiresAt: time,
  decidedAt: time.nullable(),
});

export const approvalOperations = operationsOf('tools', {
  listApprovals: {
    summary: "List the workspace's requests to write, newest first",
    route: 'GET /v1/approvals',
    permission: 'approvals:decide',
    input: pageQuery.extend({ status: status.optional() }),
    output: page(approval),
  },
  getApproval: {
    summary: 'Read a request to write',
    route: 'GET /v1/approvals/{id}',
    permission: 'diagnostics:read',
    input: byId,
    output: approval,
  },
  decideApproval: {
    summary: 'Approve or refuse a write. An approved one runs once, with exactly the arguments shown',
    route: 'POST /v1/approvals/{id}/decision',
    permission: 'approvals:decide',
    input: z.object({ id, decision: z.enum(['approve', 'refuse']), comment: z.string().trim().max(300).optional() }),
    output: approval,
  },
});

export type Approval = z.infer<typeof approval>;
