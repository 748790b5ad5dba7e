import type { FastifyReply, FastifyRequest } from 'fastify';
import { observe, type Work } from '@inquest/runtime';

const PROBES = ['/healthz', '/readyz'];
/** This is nginx's status for a caller who left before the reply, so dashboards already know it. */
const CALLER_LEFT = 499;

/** Records metrics and a trace for the rest of a request, even if it is refused. */
export function observeRequest(request: FastifyRequest, { raw }: FastifyReply, proceed: () => void): void {
  const route = request.routeOptions.url ?? '*';
  if (PROBES.includes(route)) return proceed();
  const work: Work = {
    kind: 'request',
    service: 'gateway',
    name: `${request.method} ${route}`,
    id: request.id,
    traceParent: request.headers.traceparent?.toString(),
  };
  void observe(work, async () => {
    const closed = new Promise((resolve) => raw.once('close', resolve));
    proceed();
    await closed;
    work.status = raw.headersSent ? raw.statusCode : CALLER_LEFT;
  });
}
