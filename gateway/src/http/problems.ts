import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { InquestError, type Problem } from '@inquest/contracts';
import { isStoreOutage, outageMessage } from '@inquest/db';
import type { Log } from '@inquest/runtime';

/** Turns any error into one that the caller may see. The details of an internal error go only to the log. */
export function explain(error: unknown, request: FastifyRequest, log: Log): InquestError {
  if (error instanceof InquestError) return error;
  const { statusCode = 500, message } = error as FastifyError;
  if (statusCode === 413) {
    const megabytes = Number((request.routeOptions.bodyLimit / 2 ** 20).toFixed(2));
    return new InquestError('TOO_LARGE', `The body is larger than ${megabytes} MB, the most that this route takes.`);
  }
  if (statusCode === 415) return new InquestError('UNSUPPORTED_MEDIA_TYPE', 'The Content-Type header is malformed.');
  if (statusCode < 500) return new InquestError('INVALID_INPUT', message);
  if (isStoreOutage(error)) return new InquestError('UNAVAILABLE', outageMessage(error));
  // Log the route's pattern and never the URL, which may hold a key.
  log.error({ err: error, route: request.routeOptions.url, requestId: request.id }, 'A request failed');
  return new InquestError('INTERNAL', `Something went wrong. The log has the cause, under request ${request.id}.`);
}

export function sendProblem(reply: FastifyReply, { status, code, message, details }: InquestError): FastifyReply {
  const problem: Problem = {
    ...details,
    type: 'about:blank',
    title: STATUS_CODES[status] ?? `HTTP ${status}`,
    status,
    code,
    detail: message,
  };
  if (status === 401) reply.header('www-authenticate', reply.request.routeOptions.config?.challenge ?? 'Bearer');
  if (status === 429 || status === 503) reply.header('retry-after', Number(details.retryAfterSeconds ?? 1));
  return reply.status(status).type('application/problem+json').send(JSON.stringify(problem));
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The WWW-Authenticate header to send with a 401. */
    challenge?: string;
  }
}
