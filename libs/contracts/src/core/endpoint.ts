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

/** Stored sealed and never returned. They combine, as a tenant's header does with a password. */
export const credentials = z.strictObject({
  bearerToken: headerValue.min(1).optional(),
  basic: z.object({ username: z.string().max(1000), password: z.string().max(16_000) }).optional(),
  headers: z
    .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,100}$/, 'must be the name of a header'), headerValue)
    .optional(),
  clientCertificate: z.object({ cert: pem('CERTIFICATE'), key: pem('PRIVATE KEY') }).optional(),
});

/** What a reply may say of credentials: which kinds are stored. */
export const credentialKinds = z.array(credentials.keyof());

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
