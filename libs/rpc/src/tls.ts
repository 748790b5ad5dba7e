import { readFileSync } from 'node:fs';
import type { ConnectionOptions, TlsOptions } from 'node:tls';
import { deriveKey, type Settings } from '@inquest/runtime';

/** Node ties a pre-shared key to SHA-256, so only such a suite can use one. TLS 1.3 adds a key exchange to it. */
const PRE_SHARED = { minVersion: 'TLSv1.3', ciphers: 'TLS_AES_128_GCM_SHA256' } as const;

/** The identity is sent unencrypted. It tells a server that has two keys which one to use. */
function preSharedKey(secret: string): { identity: string; psk: Buffer } {
  return {
    identity: deriveKey(secret, 'service tls name').toString('hex', 0, 8),
    psk: deriveKey(secret, 'service tls'),
  };
}

function certificates(env: Settings): { ca: Buffer; cert: Buffer; key: Buffer } | undefined {
  const ca = env.INQUEST_RPC_TLS_CA;
  const cert = env.INQUEST_RPC_TLS_CERT;
  const key = env.INQUEST_RPC_TLS_KEY;
  if (ca && cert && key) return { ca: readFileSync(ca), cert: readFileSync(cert), key: readFileSync(key) };
  if (ca || cert || key)
    throw new Error('Set all of INQUEST_RPC_TLS_CA, INQUEST_RPC_TLS_CERT and INQUEST_RPC_TLS_KEY, or none.');
  return undefined;
}

/** Services authenticate each other with certificates if they have any, and otherwise with their shared secret key. */
export function serverTls(env: Settings): TlsOptions {
  const own = certificates(env);
  if (own) return { ...own, requestCert: true };
  const keys = [env.INQUEST_SECRET_KEY, env.INQUEST_SECOND_SECRET_KEY ?? []].flat().map(preSharedKey);
  return {
    ...PRE_SHARED,
    pskCallback: (_socket, asked) => keys.find(({ identity }) => identity === asked)?.psk ?? null,
  };
}

export function clientTls(env: Settings): ConnectionOptions {
  const own = certificates(env);
  // Replicas are dialled by addresses that change, so a certificate from the private CA is what identifies one.
  if (own) return { ...own, checkServerIdentity: () => undefined };
  return {
    ...PRE_SHARED,
    pskCallback: () => preSharedKey(env.INQUEST_SECRET_KEY),
    // Node asks this only when the server ignored the key and sent a certificate.
    checkServerIdentity: () => new Error('The server does not hold the secret key.'),
  };
}
