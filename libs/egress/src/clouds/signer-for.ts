import type { Credentials } from '@inquest/contracts';
import type { Fetch } from '../http';
import type { Signer } from './signer';

/** Each library is loaded when it is first needed, and reaches its cloud only through `fetch`. */
export async function signerFor({ aws, google, azure }: Credentials, fetch: Fetch): Promise<Signer> {
  if (aws) return (await import('./amazon')).amazonSigner(aws);
  if (google) return (await import('./google')).googleSigner(google.serviceAccountKey, fetch);
  if (azure) return (await import('./azure')).azureSigner(azure, fetch);
  return async () => ({});
}
