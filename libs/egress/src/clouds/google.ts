import { googleKeyFile } from '@inquest/contracts';
import { JWT } from 'google-auth-library';
import type { Fetch } from '../http';
import type { Signer } from './signer';

const READ_METRICS = 'https://www.googleapis.com/auth/monitoring.read';

/** Trades a service account's key for tokens. The library keeps each one, and renews it before it expires. */
export function googleSigner(keyFile: string, fetch: Fetch): Signer {
  const { client_email: email, private_key: key, token_uri: tokenUrl } = googleKeyFile.parse(JSON.parse(keyFile));
  const client = new JWT({
    email,
    key,
    scopes: [READ_METRICS],
    // The guarded `fetch` chooses the proxy, so the library must not.
    transporterOptions: { fetchImplementation: (_url, init) => fetch(tokenUrl, init), noProxy: [/./] },
  });
  return async () => ({ authorization: `Bearer ${(await client.getAccessToken()).token}` });
}
