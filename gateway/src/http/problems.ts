import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { InquestError, type Problem } from '@inquest/contracts';
import { isStoreOutage } from '@inquest/db';

/** Gives nothing for an error that is Inquest's own fault. */
export function explain(error: unknown, request: FastifyRequest): InquestError | undefined {
  if (error instanceof InquestError) return error;
  const { statusCode = 500, message } = error as FastifyError;
  if (statusCode === 413) {
    const megabytes = Number((request.routeOptions.bodyLimit / 2 ** 20).toFixed(2));
    return new InquestError('TOO_LARGE', `The body is larger than ${megabytes} MB, the most that this route takes.`);
  }
  if (statusCode === 415) return new InquestError('UNSUPPORTED_MEDIA_TYPE', 'The Content-Type header is malformed.');
  if (statusCode < 500) return new InquestError('INVALID_INPUT', message);
  if (isStoreOutage(error))
    return new InquestError('UNAVAILABLE', 'The database is unavailable or overloaded. Try again.');
  return undefined;
}

export function sendProblem(reply: FastifyReply, { status, code, message, details }: InquestError): FastifyReply {
  const problem: Problem = {
    ...details,
    type: 'about:blank',
    title: STATUS_CODES[status]!,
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
    /** What a 401 asks for. */
    challenge?: string;
  }
}
