import type {} from '@fastify/cookie';
import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { InquestError, type Caller } from '@inquest/contracts';
import { Config, deriveKey } from '@inquest/runtime';
import { Credentials, type Credential } from './credentials';
import { KeyGuesses } from './key-guesses';
import { hashOf } from './tokens';

export const isIngestOnly = ({ keyId, permissions }: Caller): boolean =>
  keyId !== null && permissions.length === 1 && permissions[0] === 'alerts:ingest';

const COOKIE_ENDINGS = { session: '', oidc: '_oidc' };
type Cookie = keyof typeof COOKIE_ENDINGS;

function keyInHeader(authorization: string, allowBasic: boolean): string {
  const [, scheme = '', value = ''] = /^(\w+) +(.+)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === 'bearer') return value;
  // A browser resends Basic credentials automatically, as it does cookies, so only webhooks accept them.
  if (allowBasic && scheme.toLowerCase() === 'basic')
    return Buffer.from(value, 'base64')
      .toString()
      .replace(/^[^:]*:/, '');
  throw new InquestError('UNAUTHENTICATED', 'Send the API key as `Authorization: Bearer <key>`.');
}

/** Finds the key that an alert sender gave, in the URL or in a header. It is empty if the sender gave none. */
export function webhookKeyOf({ headers: { authorization = '' }, query }: FastifyRequest): string {
  const { key } = query as { key?: unknown };
  if (typeof key === 'string') return key;
  return /^(?:bearer|basic) +\S/i.test(authorization) ? keyInHeader(authorization, true) : authorization;
}

/** Finds out who sent a request, from its key or its cookie. */
@Injectable()
export class Authenticator {
  /**
   * Cookies ignore ports, so two instances on one host need different cookie names. Each derives its name from its
   * secret key. During a key rotation, gateways disagree on which key is first, so both names are read and written.
   */
  private readonly cookieNames: string[];
  private readonly guesses = new KeyGuesses();

  constructor(
    private readonly credentials: Credentials,
    private readonly config: Config,
  ) {
    const keys = [config.env.INQUEST_SECRET_KEY, config.env.INQUEST_SECOND_SECRET_KEY ?? []].flat();
    this.cookieNames = keys.map((key) => `inquest_${deriveKey(key, 'cookie name').toString('hex', 0, 4)}`);
  }

  async require(request: FastifyRequest, { webhook = false } = {}): Promise<Credential> {
    const { authorization } = request.headers;
    const { key: keyInUrl } = request.query as { key?: unknown };
    if (webhook && typeof keyInUrl === 'string') {
      const credential = await this.byKey(keyInUrl, request);
      if (isIngestOnly(credential.caller)) return credential;
      throw new InquestError(
        'FORBIDDEN',
        'Addresses end up in logs, so a key in one must have the scope alerts:ingest and no other.',
      );
    }
    // A proxy with its own Basic password forwards it along with the console's cookie, so the cookie is tried first.
    const session = /^bearer /i.test(authorization ?? '') ? undefined : await this.session(request);
    if (session) return session;
    if (authorization) return this.byKey(keyInHeader(authorization, webhook), request);
    throw new InquestError('UNAUTHENTICATED', 'Sign in, or send an API key as `Authorization: Bearer <key>`.');
  }

  requireKey(request: FastifyRequest): Promise<Credential> {
    return this.byKey(keyInHeader(request.headers.authorization ?? '', false), request);
  }

  private async byKey(key: string, request: FastifyRequest): Promise<Credential> {
    if (this.config.env.INQUEST_ADMIN_KEY) this.guesses.count(key, request.ip);
    const credential = await this.credentials.find(hashOf(key));
    if (credential?.caller.keyId) return credential;
    const paused = this.config.env.INQUEST_OIDC_ISSUER
      ? ' Or it is paused until its owner next uses single sign-on.'
      : '';
    throw new InquestError('UNAUTHENTICATED', `This API key is wrong, expired or revoked.${paused}`);
  }

  async session(request: FastifyRequest): Promise<Credential | undefined> {
    const token = this.cookie(request, 'session');
    if (!token) return undefined;
    this.refuseCrossSite(request);
    const credential = await this.credentials.find(hashOf(token));
    return credential?.caller.keyId === null ? credential : undefined;
  }

  /** SameSite alone would trust every other port and subdomain of the site. */
  refuseCrossSite(request: FastifyRequest): void {
    if (request.method === 'GET' || request.method === 'HEAD') return;
    const { origin, 'sec-fetch-site': site } = request.headers;
    const own = [`${request.protocol}://${request.host}`, new URL(this.config.publicUrl).origin];
    if (site ? site === 'same-origin' : !origin || own.includes(origin)) return;
    throw new InquestError('FORBIDDEN', 'This request came from another site. Behind a proxy, set INQUEST_PUBLIC_URL.');
  }

  cookie({ headers, server }: FastifyRequest, kind: Cookie): string | undefined {
    const sent = server.parseCookie(headers.cookie ?? '');
    return this.cookieNames.map((name) => sent[name + COOKIE_ENDINGS[kind]]).find(Boolean);
  }

  setCookie(reply: FastifyReply, kind: Cookie, value: string, expires: Date): void {
    const secure = reply.request.protocol === 'https' || this.config.publicUrl.startsWith('https:');
    const options = { path: '/', httpOnly: true, sameSite: 'lax', secure, expires } as const;
    for (const name of this.cookieNames)
      reply.header('set-cookie', reply.server.serializeCookie(name + COOKIE_ENDINGS[kind], value, options));
  }
}
