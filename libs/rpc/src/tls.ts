import { readFileSync } from 'node:fs';
import type { Config } from '@inquest/runtime';

export function rpcCertificates({ env }: Config): { ca: Buffer; cert: Buffer; key: Buffer } | undefined {
  const [ca, cert, key] = [env.INQUEST_RPC_TLS_CA, env.INQUEST_RPC_TLS_CERT, env.INQUEST_RPC_TLS_KEY];
  if (ca && cert && key) return { ca: readFileSync(ca), cert: readFileSync(cert), key: readFileSync(key) };
  if (ca || cert || key)
    throw new Error('Set all of INQUEST_RPC_TLS_CA, INQUEST_RPC_TLS_CERT and INQUEST_RPC_TLS_KEY, or none.');
  return undefined;
}
