import { ConfidentialClientApplication, type NetworkRequestOptions, type NetworkResponse } from '@azure/msal-node';
import type { Credentials } from '@inquest/contracts';
import type { Fetch } from '../http';
import type { Signer } from './signer';

const PUBLIC_CLOUD = {
  authorityHost: 'https://login.microsoftonline.com',
  scope: 'https://prometheus.monitor.azure.com/.default',
};

/** Trades an app registration's secret for tokens. The library keeps each one, and renews it before it expires. */
export function azureSigner(given: NonNullable<Credentials['azure']>, fetch: Fetch): Signer {
  const { tenantId, clientId, clientSecret, authorityHost, scope } = { ...PUBLIC_CLOUD, ...given };
  const sender =
    (method: string) =>
    async <Body>(url: string, { headers, body }: NetworkRequestOptions = {}): Promise<NetworkResponse<Body>> => {
      const response = await fetch(url, { method, headers, body });
      const reply = (await response.json()) as Body;
      return { status: response.status, headers: Object.fromEntries(response.headers), body: reply };
    };
  const authority = new URL(`/${tenantId}`, authorityHost);
  const application = new ConfidentialClientApplication({
    auth: { clientId, clientSecret, authority: authority.href, knownAuthorities: [authority.host] },
    system: { networkClient: { sendGetRequestAsync: sender('GET'), sendPostRequestAsync: sender('POST') } },
  });
  return async () => {
    // Otherwise a variable of the process could make the library ask the host's metadata service for its region.
    const request = { scopes: [scope], azureRegion: 'DisableMsalForceRegion' };
    return { authorization: `Bearer ${(await application.acquireTokenByClientCredential(request))?.accessToken}` };
  };
}
