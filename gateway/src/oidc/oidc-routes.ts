import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { consolePath, InquestError } from '@inquest/contracts';
import { auditing, newId } from '@inquest/db';
import { scrubError } from '@inquest/redaction';
import { Config, Log, SecretBox } from '@inquest/runtime';
import { Authenticator } from '../credentials/authenticator';
import { fromNow, HOUR_MS } from '../credentials/tokens';
import type { Visit } from '../http/dispatcher';
import { Load } from '../http/load';
import { Sessions } from '../sign-in/sessions';
import { OidcAccounts } from './oidc-accounts';
import { CALLBACK_PATH, OIDC_PATH, Provider, type Checks } from './provider';
import { Refusal } from './refusal';

const FLOW_MS = 10 * 60_000;
/** Groups are read only at sign-in, so this is how long a change at the provider can go unnoticed. */
const SESSION_MS = 12 * HOUR_MS;

/**
 * The state of a sign-in. It is kept in an encrypted cookie, so that any replica can handle the provider's callback.
 */
interface Flow {
  checks: Checks;
  next: string;
}

const queryOf = ({ url }: FastifyRequest): URLSearchParams => new URLSearchParams(url.replace(/^[^?]*/, ''));

@Injectable()
export class OidcRoutes {
  constructor(
    private readonly config: Config,
    private readonly log: Log,
    private readonly box: SecretBox,
    private readonly authenticator: Authenticator,
    private readonly load: Load,
    private readonly provider: Provider,
    private readonly accounts: OidcAccounts,
    private readonly sessions: Sessions,
  ) {}

  mount(server: FastifyInstance): void {
    const { INQUEST_OIDC_ISSUER, INQUEST_OIDC_CLIENT_ID } = this.config.env;
    if (!INQUEST_OIDC_ISSUER !== !INQUEST_OIDC_CLIENT_ID)
      throw new Error('Set both INQUEST_OIDC_ISSUER and INQUEST_OIDC_CLIENT_ID, or neither.');
    if (!INQUEST_OIDC_ISSUER) return;
    const options = {
      // Anyone may send these requests, and each one calls the provider.
      onRequest: async (_request: FastifyRequest, reply: FastifyReply) => {
        this.load.admitRequest(reply);
        this.load.admitAnonymous(reply);
      },
      errorHandler: (error: Error, _request: FastifyRequest, reply: FastifyReply) => this.refuse(error, reply),
    };
    server.get(OIDC_PATH, options, (request, reply) => this.begin(request, reply));
    server.get(CALLBACK_PATH, options, (request, reply) => this.finish(request, reply));
  }

  private async begin(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { url, checks } = await this.provider.begin();
    const flow: Flow = { checks, next: consolePath.catch('/').parse(queryOf(request).get('next')) };
    this.authenticator.setCookie(reply, 'oidc', this.box.seal(flow), fromNow(FLOW_MS));
    return reply.redirect(url);
  }

  private async finish(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { checks, next } = this.flowOf(request);
    const claims = await this.provider.finish(queryOf(request), checks);
    const session = await this.authenticator.session(request);
    const address = request.ip;
    const person = await this.sessions.lastEntered(
      await this.accounts.admit(claims, { signedInAs: session?.caller.userId, address }),
    );
    if (!person) throw new Refusal('NO_ROLE');
    const visit: Pick<Visit, 'sessionHash' | 'cookie'> = { sessionHash: session?.hash };
    const action = { ...person, id: newId(), operation: 'signInWithOidc', address };
    await auditing(
      () => action,
      () => this.sessions.open(person, visit, SESSION_MS),
    );
    if (!visit.cookie) throw new Error('The session was opened without a cookie.');
    this.authenticator.setCookie(reply, 'session', visit.cookie.token, visit.cookie.expiresAt);
    this.authenticator.setCookie(reply, 'oidc', '', new Date(0));
    return reply.redirect(next);
  }

  private flowOf(request: FastifyRequest): Flow {
    try {
      return this.box.open<Flow>(this.authenticator.cookie(request, 'oidc') ?? '');
    } catch {
      throw new Refusal('STALE');
    }
  }

  private refuse(error: Error & { error?: string; error_description?: string }, reply: FastifyReply): FastifyReply {
    const isBusy = error instanceof InquestError && error.code === 'UNAVAILABLE';
    const refusal = error instanceof Refusal ? error : new Refusal(isBusy ? 'BUSY' : 'PROVIDER_FAILED');
    // The error's cause can hold the provider's whole reply, tokens included.
    const fields = {
      cause: scrubError(error),
      error: error.error,
      description: error.error_description,
      requestId: reply.request.id,
    };
    this.log.warn(fields, 'A single sign-on was refused');
    return reply.status(refusal.status).type('text/html; charset=utf-8').send(refusal.page);
  }
}
