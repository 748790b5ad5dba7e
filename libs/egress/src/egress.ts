import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { isIP, Socket, type LookupFunction, type TcpNetConnectOpts } from 'node:net';
import { createSecureContext, rootCertificates } from 'node:tls';
import { LRUCache } from 'lru-cache';
import type { Dispatcher } from 'undici';
import { InquestError, type Endpoint } from '@inquest/contracts';
import { redact } from '@inquest/redaction';
import { hostOf, refusalOf, type Reach } from './addresses';
import type { Signer } from './clouds/signer';
import { signerFor } from './clouds/signer-for';
import { headersOf, secretsOf, separateCredentials } from './credentials';
import { EgressError, explain } from './errors';
import { Http, type Fetch } from './http';
import { proxyFor } from './proxy';

export interface Target extends Endpoint {
  /** Whether an operator saved this address. Store it beside the address, and set it again when that changes. */
  privileged: boolean;
}

export interface Network {
  allowedRanges(): Promise<string[]>;
  resolve?(host: string): Promise<LookupAddress[]>;
  env?: NodeJS.ProcessEnv;
}

const MAX_REDIRECTS = 5;
const TOKEN_DEADLINE_MS = 10_000;
const REDIRECTS = [301, 302, 303, 307, 308];
/**
 * Only these headers follow a redirect to another origin. Any other may be a credential, such as a model's `api-key`.
 */
const HARMLESS_HEADERS = ['accept', 'content-type', 'user-agent'];

const handshakeUrl = (socketUrl: string): URL => new URL(socketUrl.replace(/^ws/i, 'http'));

let undici: Promise<typeof import('undici')> | undefined;
const loadUndici = (): Promise<typeof import('undici')> => (undici ??= import('undici'));

/**
 * A database driver calls `connect` with its own idea of the address. This socket ignores that, and uses the checked
 * one.
 */
class GuardedSocket extends Socket {
  constructor(private readonly target: TcpNetConnectOpts) {
    super();
  }

  override connect(): this {
    return super.connect(this.target);
  }
}

/** Every request to an address that a user gave goes through this class. */
export class Egress {
  // An evicted pool closes its own sockets once they are idle.
  private readonly pools = new LRUCache<string, Dispatcher>({ max: 500 });
  private readonly signers = new LRUCache<string, Promise<Signer>>({ max: 500 });

  constructor(private readonly network: Network) {}

  /** Makes an HTTP client with a deadline, a size limit on replies, and readable errors. */
  http(target: Target): Http {
    const { url, credentials } = separateCredentials(target);
    return new Http(url, this.fetch(target), secretsOf(credentials));
  }

  /** Makes a guarded `fetch` for an SDK. It streams, so the caller must set the deadline and the size limit. */
  fetch(given: Target): Fetch {
    const target = separateCredentials(given);
    const savedOrigin = new URL(target.url).origin;
    const credentials = Object.entries(headersOf(target.credentials));
    return async (input, init = {}) => {
      const { fetch } = await loadUndici();
      const reach = await this.reachOf(target);
      let url = new URL(input instanceof Request ? input.url : input);
      let { method = 'GET', body = null } = init;
      let trusted = url.origin === savedOrigin;
      for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
        const own = [...new Headers(init.headers)].filter(([name]) => trusted || HARMLESS_HEADERS.includes(name));
        // Amazon signs a space as %20, and would read a plus as a plus.
        if (target.credentials?.aws) url.search = url.search.replaceAll('+', '%20');
        const authHeaders = trusted ? [...credentials, ...(await this.cloudHeaders(target, method, url, body))] : [];
        const headers = Object.fromEntries([['user-agent', 'Inquest'], ...own, ...authHeaders]);
        let response: Response;
        try {
          const dispatcher = await this.poolFor(url, reach, trusted ? target : { ca: target.ca });
          const request = { method, body, headers, dispatcher, signal: init.signal, redirect: 'manual' };
          response = (await fetch(url, request as never)) as unknown as Response;
        } catch (error) {
          // SDKs recognise their own cancellation by its error.
          throw init.signal?.aborted ? error : explain(error, url);
        }
        const location = REDIRECTS.includes(response.status) && response.headers.get('location');
        if (!location || init.redirect === 'manual') return response;
        await response.body?.cancel();
        if (!URL.canParse(location, url.href))
          throw new EgressError('malformed', `${url.host} sent a broken redirect.`);
        url = new URL(location, url);
        trusted &&= url.origin === savedOrigin;
        // A browser would also turn a 301 or 302 into a GET, which would report a lost message as delivered.
        if (response.status === 303) {
          method = 'GET';
          body = null;
        }
      }
      throw new EgressError('malformed', `${url.host} redirected more than ${MAX_REDIRECTS} times.`);
    };
  }

  /** Makes a dispatcher for an SDK that uses undici to open a WebSocket to this `ws:` or `wss:` address. */
  async socketDispatcher(target: Pick<Target, 'url' | 'privileged'>): Promise<Dispatcher> {
    return this.poolFor(handshakeUrl(target.url), await this.reachOf(target), {});
  }

  /** Makes an agent for an SDK that opens its WebSocket with the `ws` package. */
  async socketAgent(target: Pick<Target, 'url' | 'privileged'>): Promise<HttpAgent> {
    const url = handshakeUrl(target.url);
    const reach = await this.reachOf(target);
    const proxy = await this.checkAndFindProxy(url, reach);
    if (proxy) return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy);
    const Agent = url.protocol === 'https:' ? HttpsAgent : HttpAgent;
    return new Agent({ autoSelectFamily: true, lookup: this.lookupWithin(reach) });
  }

  /** Makes a TCP socket, not yet connected, for a database driver. No proxy is used. */
  async tcpSocket({ host, port, privileged }: { host: string; port: number; privileged: boolean }): Promise<Socket> {
    const reach = await this.reachOf({ privileged });
    // A socket does not look up an IP literal.
    if (isIP(host)) await this.allowedAddresses(host, reach);
    return new GuardedSocket({ host, port, autoSelectFamily: true, lookup: this.lookupWithin(reach) });
  }

  /** Checks an address when it is saved, and throws `ADDRESS_REFUSED`. A name that does not resolve yet passes. */
  async check(target: Pick<Target, 'url' | 'privileged'>): Promise<void> {
    await this.allowedAddresses(hostOf(new URL(target.url)), await this.reachOf(target)).catch((error: unknown) => {
      if (error instanceof EgressError) throw new InquestError('ADDRESS_REFUSED', error.message);
    });
  }

  private async cloudHeaders(target: Target, method: string, url: URL, body: unknown): Promise<[string, string][]> {
    const { aws, google, azure } = target.credentials ?? {};
    if (!aws && !google && !azure) return [];
    const key = JSON.stringify([url.origin, target.privileged, target.ca, aws, google, azure]);
    const signer = this.signers.get(key) ?? signerFor({ aws, google, azure }, this.tokenFetch(target));
    this.signers.set(key, signer);
    try {
      return Object.entries(await (await signer)(method, url, body ?? undefined));
    } catch (error) {
      const reason = redact((error as Error).message, secretsOf(target.credentials));
      throw new EgressError('sign_in', `Cannot sign in to ${url.host}: ${reason}`);
    }
  }

  /**
   * Fetches tokens from the server that the credentials name. An operator's privilege covers only the saved address.
   */
  private tokenFetch({ url, ca, privileged }: Target): Fetch {
    return (input, init) => {
      const address = new URL(String(input));
      const isSavedOrigin = address.origin === new URL(url).origin;
      const fetch = this.fetch({ url: address.origin, ca, privileged: privileged && isSavedOrigin });
      return fetch(address, { ...init, redirect: 'manual', signal: AbortSignal.timeout(TOKEN_DEADLINE_MS) });
    };
  }

  private async reachOf({ privileged }: Pick<Target, 'privileged'>): Promise<Reach> {
    return privileged ? 'anywhere' : this.network.allowedRanges();
  }

  /** Resolves a host to those of its addresses that may be called, and throws if there are none. */
  private async allowedAddresses(host: string, reach: Reach): Promise<LookupAddress[]> {
    const family = isIP(host);
    const all = family
      ? [{ address: host, family }]
      : await (this.network.resolve?.(host) ?? lookup(host, { all: true }));
    const allowed = all.filter(({ address }) => !refusalOf(address, reach));
    if (allowed.length) return allowed;
    const [first] = all;
    if (!first) throw new Error(`${host} has no address.`);
    throw new EgressError('refused', `${family ? '' : `${host}: `}${refusalOf(first.address, reach)}`);
  }

  /** Checks the addresses that the socket's DNS lookup will never see, and resolves to the proxy to use, if any. */
  private async checkAndFindProxy(url: URL, reach: Reach): Promise<string | null> {
    if (!/^https?:$/.test(url.protocol))
      throw new EgressError('refused', `Inquest does not call ${url.protocol} addresses.`);
    const host = hostOf(url);
    const proxy = proxyFor(url, this.network.env ?? process.env);
    // A socket looks up neither an IP literal nor a name that it hands to a proxy.
    if (isIP(host) || proxy)
      await this.allowedAddresses(host, reach).catch((error: unknown) => {
        // Behind a proxy there may be no DNS. An unresolved name is allowed only if an operator saved it.
        if (error instanceof EgressError || reach !== 'anywhere') throw error;
      });
    return proxy;
  }

  private async poolFor(url: URL, reach: Reach, { ca, credentials }: Omit<Endpoint, 'url'>): Promise<Dispatcher> {
    const proxy = await this.checkAndFindProxy(url, reach);
    const key = JSON.stringify([reach, proxy, ca, credentials?.clientCertificate]);
    const { Agent, ProxyAgent } = await loadUndici();
    let pool = this.pools.get(key);
    if (!pool) {
      const own = { ...(ca && { ca: [...rootCertificates, ca] }), ...credentials?.clientCertificate };
      // Given as options, the certificates would be parsed again for every socket.
      const tls = Object.keys(own).length ? { secureContext: createSecureContext(own) } : {};
      pool = proxy
        ? new ProxyAgent({ uri: proxy, requestTls: tls, proxyTunnel: false })
        : new Agent({ connect: { ...tls, autoSelectFamily: true, lookup: this.lookupWithin(reach) } });
      this.pools.set(key, pool);
    }
    return pool;
  }

  /** The socket connects to exactly the addresses that were checked, so a second DNS answer cannot redirect it. */
  private lookupWithin(reach: Reach): LookupFunction {
    return (host, _options, done) =>
      void this.allowedAddresses(host, reach).then(
        (addresses) => done(null, addresses),
        (error: Error) => done(error, []),
      );
  }
}
