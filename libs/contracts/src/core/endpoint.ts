import { z } from 'zod';
import { httpUrl } from './primitives';

const headerValue = z
  .string()
  .trim()
  .max(16_000)
  .regex(/^[\t\x20-\x7e]*$/, 'must be one line of ASCII');
const pem = (label: string): z.ZodString =>
  z
    .string()
    .max(200_000)
    .regex(new RegExp(`-----BEGIN [A-Z ]*${label}-----`), `must be a ${label.toLowerCase()} in PEM form`);

/** What is read of the JSON file that Google gives for a service account. */
export const googleKeyFile = z.object({
  client_email: z.string().min(1),
  private_key: pem('PRIVATE KEY'),
  token_uri: httpUrl.default('https://oauth2.googleapis.com/token'),
});

function isGoogleKeyFile(text: string): boolean {
  try {
    return googleKeyFile.safeParse(JSON.parse(text)).success;
  } catch {
    return false;
  }
}

const word = z.string().regex(/^\w[\w.-]{0,199}$/, 'must be letters, digits, dots and dashes');

/** Stored sealed and never returned. They combine, as a tenant's header does with a password. */
const credentialFields = z.strictObject({
  bearerToken: headerValue.min(1).optional(),
  basic: z.object({ username: z.string().max(1000), password: z.string().max(16_000) }).optional(),
  headers: z
    .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,100}$/, 'must be the name of a header'), headerValue)
    .optional(),
  clientCertificate: z.object({ cert: pem('CERTIFICATE'), key: pem('PRIVATE KEY') }).optional(),
  /** These three are for the managed Prometheus of each cloud. */
  aws: z
    .strictObject({
      region: word,
      accessKeyId: word,
      secretAccessKey: headerValue.min(1),
      sessionToken: headerValue.min(1).optional(),
    })
    .optional(),
  google: z
    .strictObject({
      serviceAccountKey: z.string().max(20_000).refine(isGoogleKeyFile, "must be a service account's JSON key file"),
    })
    .optional(),
  azure: z
    .strictObject({
      tenantId: word,
      clientId: word,
      clientSecret: headerValue.min(1),
      /** These two are for a national cloud. */
      authorityHost: httpUrl.regex(/^https:/, 'must start with https://').optional(),
      scope: headerValue.min(1).optional(),
    })
    .optional(),
});

export const credentials = credentialFields.refine(({ aws, google, azure, bearerToken, basic }) => {
  return [aws, google, azure, bearerToken ?? basic].filter(Boolean).length <= 1;
}, 'aws, google and azure each go with no other way of signing in');

/** What a reply may say of credentials: which kinds are stored. */
export const credentialKinds = z.array(credentialFields.keyof());

/** An outside server. Extend this for anything that Inquest calls. */
export const endpoint = z.object({
  url: httpUrl,
  credentials: credentials.optional(),
  /** A private CA, trusted for this server only. */
  ca: pem('CERTIFICATE').nullish(),
});

export type Credentials = z.infer<typeof credentials>;
export type CredentialKinds = z.infer<typeof credentialKinds>;
export type Endpoint = z.infer<typeof endpoint>;
