import { change } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { id, page, pageQuery, time } from '../core/primitives';

export const changeOperations = operationsOf('ingestion', {
  listChanges: {
    summary: 'List deploys and other changes, newest first',
    route: 'GET /v1/changes',
    permission: 'alerts:read',
    input: pageQuery.extend({ from: time.optional(), to: time.optional() }),
    output: page(change.extend({ id })),
  },
});
