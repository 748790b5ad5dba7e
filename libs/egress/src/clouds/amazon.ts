import type { Credentials } from '@inquest/contracts';
import { Hash } from '@smithy/hash-node';
import { SignatureV4 } from '@smithy/signature-v4';
import type { Signer } from './signer';

/** Signs each request to Amazon Managed Service for Prometheus. */
export function amazonSigner({ region, ...keys }: NonNullable<Credentials['aws']>): Signer {
  const signature = new SignatureV4({ service: 'aps', region, credentials: keys, sha256: Hash.bind(null, 'sha256') });
  return async (method, url, body) => {
    const query = Object.fromEntries([...url.searchParams.keys()].map((name) => [name, url.searchParams.getAll(name)]));
    const { protocol, hostname, host, pathname: path } = url;
    const signed = await signature.sign({ method, protocol, hostname, path, query, headers: { host }, body });
    const { host: _host, ...headers } = signed.headers;
    return headers;
  };
}
