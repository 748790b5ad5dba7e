import { Injectable } from '@nestjs/common';
import type { ClientAuth, Configuration } from 'openid-client';
import { Config } from '@inquest/runtime';
import { Refusal } from './refusal';

export const OIDC_PATH = '/auth/oidc';
export const CALLBACK_PATH = `${OIDC_PATH}/callback`;

/** These values tie the provider's answer to the browser that started the sign-in. */
export interface Checks {
  pkceCodeVerifier: string;
  expectedState: string;
  expectedNonce: string;
}

export type Claims = Record<string, unknown> & { iss: string; sub: string };

/** Runs the authorization code flow, with PKCE. */
@Injectable()
export class Provider {
  constructor(private readonly config: Config) {}

  async begin(): Promise<{ url: string; checks: Checks }> {
    const [oidc, provider] = await Promise.all([import('openid-client'), this.discover()]);
    const checks = {
      pkceCodeVerifier: oidc.randomPKCECodeVerifier(),
      expectedState: oidc.randomState(),
      expectedNonce: oidc.randomNonce(),
    };
    const { href } = oidc.buildAuthorizationUrl(provider, {
      redirect_uri: this.config.publicUrl + CALLBACK_PATH,
      scope: this.config.env.INQUEST_OIDC_SCOPES,
      state: checks.expectedState,
      nonce: checks.expectedNonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
      code_challenge_method: 'S256',
    });
    return { url: href, checks };
  }

  async finish(answer: URLSearchParams, checks: Checks): Promise<Claims> {
    if (answer.get('state') !== checks.expectedState) throw new Refusal('STALE');
    if (answer.get('error') === 'access_denied') throw new Refusal('DENIED');
    const [oidc, provider] = await Promise.all([import('openid-client'), this.discover()]);
    const tokens = await oidc.authorizationCodeGrant(
      provider,
      new URL(`${this.config.publicUrl}${CALLBACK_PATH}?${answer}`),
      checks,
    );
    const claims = tokens.claims();
    if (!claims) throw new Error('The identity provider sent no ID token.');
    // Some providers put the email address and the groups in the ID token, and others in the user info.
    if (!provider.serverMetadata().userinfo_endpoint) return claims;
    return { ...(await oidc.fetchUserInfo(provider, tokens.access_token, claims.sub)), ...claims };
  }

  /**
   * Discovery runs at each sign-in and not at start-up, so a provider that is down cannot stop Inquest from starting.
   */
  private async discover(): Promise<Configuration> {
    const oidc = await import('openid-client');
    const { INQUEST_OIDC_ISSUER, INQUEST_OIDC_CLIENT_ID, INQUEST_OIDC_CLIENT_SECRET: secret } = this.config.env;
    if (!INQUEST_OIDC_ISSUER || !INQUEST_OIDC_CLIENT_ID) throw new Error('Single sign-on is not configured.');
    const issuer = new URL(INQUEST_OIDC_ISSUER);
    // Basic authentication is the default when a provider does not list the methods that it supports.
    const withSecret: ClientAuth = (server, ...request) => {
      const takesBasic = server.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true;
      return (takesBasic ? oidc.ClientSecretBasic : oidc.ClientSecretPost)(secret)(server, ...request);
    };
    return oidc.discovery(issuer, INQUEST_OIDC_CLIENT_ID, undefined, secret ? withSecret : oidc.None(), {
      timeout: 10,
      execute: issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [],
    });
  }
}
