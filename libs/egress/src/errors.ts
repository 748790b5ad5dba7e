export type EgressFault =
  'refused' | 'unreachable' | 'tls' | 'timeout' | 'status' | 'too_large' | 'malformed' | 'sign_in';

/** Its message tells the person who set up the endpoint what is wrong, and holds no credential. */
export class EgressError extends Error {
  constructor(
    readonly fault: EgressFault,
    message: string,
    /** It is set when the fault is `status`. */
    readonly reply?: { status: number; body: string; retryAfterMs: number | null },
  ) {
    super(message);
  }

  /** Tells `scrubError` that Inquest wrote the message, and that any quote from the server is already redacted. */
  get redacted(): boolean {
    return !['malformed', 'sign_in'].includes(this.fault);
  }

  get retryable(): boolean {
    const status = this.reply?.status ?? 0;
    return ['unreachable', 'timeout'].includes(this.fault) || status >= 500 || status === 429 || status === 408;
  }
}

const CAUSES: [RegExp, EgressFault, string][] = [
  [/ENOTFOUND|EAI_AGAIN/, 'unreachable', 'was not found in DNS. Check the host name.'],
  [/ECONNREFUSED/, 'unreachable', 'refused the connection. Check the port, and that the server is running.'],
  [/EHOSTUNREACH|ENETUNREACH/, 'unreachable', 'cannot be reached from this network.'],
  [/TimeoutError|TIMEOUT|ETIMEDOUT/, 'timeout', 'did not answer in time.'],
  [/CERT_HAS_EXPIRED/, 'tls', 'has an expired certificate.'],
  [/ALTNAME_INVALID/, 'tls', 'has a certificate for another name.'],
  [/SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)/, 'tls', 'has a certificate from an unknown CA. Add that CA.'],
  [/CERTIFICATE_REQUIRED|BAD_CERTIFICATE|UNKNOWN_CA/, 'tls', 'wants a client certificate that it trusts.'],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, 'tls', 'does not speak TLS. Try http:// instead.'],
  [/ERR_OSSL/, 'tls', 'was not called: the client certificate and its key cannot be read, or do not match.'],
  [/ECONNRESET|UND_ERR_SOCKET|EPIPE/, 'unreachable', 'closed the connection before it had answered.'],
];

/** `fetch` says only "fetch failed", and keeps the reason among its causes. */
export function explain(error: unknown, url: Pick<URL, 'host'>): EgressError {
  let message = '';
  for (let cause = error as NodeJS.ErrnoException | undefined; cause; cause = cause.cause as typeof cause) {
    if (cause instanceof EgressError) return cause;
    const label = `${cause.name} ${cause.code}`;
    const known = CAUSES.find(([pattern]) => pattern.test(label));
    if (known) return new EgressError(known[1], `${url.host} ${known[2]}`);
    message = cause.message || message;
  }
  return new EgressError('unreachable', `The request to ${url.host} failed: ${message}`);
}

const ADVICE: Record<number, string> = {
  401: 'The credentials are missing or wrong.',
  403: 'The credentials do not allow this.',
  404: 'Check the path in the address.',
  407: 'The proxy wants credentials.',
};

/** `body` must be redacted already. */
export function statusError(url: URL, response: Response, body: string): EgressError {
  const { status, headers } = response;
  const wait = headers.get('retry-after');
  const waitMs = wait ? Number(wait) * 1000 || Date.parse(wait) - Date.now() : NaN;
  const landed = new URL(response.url || url).origin;
  const said = /^\s*<(?:!doctype|html)/i.test(body) ? '' : body.replace(/\s+/g, ' ').trim().slice(0, 300);
  const sentences = [
    `${url.host} answered ${status}.`,
    landed !== url.origin && `It redirected to ${landed}, where credentials do not follow.`,
    ADVICE[status],
    said && `It said: ${said}`,
  ];
  return new EgressError('status', sentences.filter(Boolean).join(' '), {
    status,
    body,
    retryAfterMs: waitMs > 0 ? waitMs : null,
  });
}
