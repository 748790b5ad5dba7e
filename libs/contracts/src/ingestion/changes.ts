import { z } from 'zod';
import { change } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { id, name, page, pageQuery, time } from '../core/primitives';

export const changeOperations = operationsOf('ingestion', {
  recordChange: {
    summary: 'Record a deploy or another change. The same change sent twice is stored once',
    route: 'POST /v1/changes',
    permission: 'changes:write',
    status: 201,
    audit: false,
    input: z.object({
      /** Now, when it is not given. */
      time: time.optional(),
      service: name,
      kind: name.default('deploy'),
      description: z.string().trim().max(4000).default(''),
    }),
    output: change.extend({ id }),
  },
  listChanges: {
    summary: 'List deploys and other changes, newest first',
    route: 'GET /v1/changes',
    permission: 'alerts:read',
    input: pageQuery.extend({ from: time.optional(), to: time.optional(), service: name.optional() }),
    output: page(change.extend({ id })),
  },
});
