import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { permission } from '../core/permissions';
import { id, language, name, nothing, time } from '../core/primitives';
import { workspace } from './workspaces';

export const MIN_PASSWORD_LENGTH = 10;

/** Looser than `z.email()`, which refuses addresses such as `admin@localhost`. */
export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@]+@[^\s@]+$/, 'must be an email address');
export const typedPassword = z.string().min(1).max(1000);
export const newPassword = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `must have at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(1000);
export const linkToken = z.string().trim().min(1).max(200);
/** A page of the console. Two slashes, or a backslash, would lead a browser to another site. */
export const consolePath = z
  .string()
  .max(2000)
  .regex(/^\/(?!\/)[!-[\]-~]*$/, 'must be a path such as /alerts');

export const me = z.object({
  user: z.object({
    id,
    name: z.string(),
    email: z.string().nullable(),
    hasPassword: z.boolean(),
    hasOidc: z.boolean(),
  }),
  workspace,
  role: z.string(),
  permissions: z.array(permission),
  operator: z.boolean(),
  /** Those that the caller can switch to. A key has only its own. */
  workspaces: z.array(z.object({ id, name: z.string(), role: z.string() })),
});

export const accountOperations = operationsOf('gateway', {
  getSetupStatus: {
    summary: "Tell whether the operator's account is still unclaimed, and how people sign in",
    route: 'GET /v1/setup',
    permission: 'public',
    input: nothing,
    /** Single sign-on starts by sending the browser to `url`, which takes `?next=/path`. */
    output: z.object({ setupNeeded: z.boolean(), oidc: z.object({ name: z.string(), url: z.string() }).nullable() }),
  },
  setUp: {
    summary: "Claim the operator's account with the link that Inquest printed, and sign in",
    route: 'POST /v1/setup',
    permission: 'public',
    input: z.object({
      token: linkToken,
      name,
      email,
      password: newPassword,
      workspaceName: name.optional(),
      language: language.optional(),
    }),
    output: me,
  },
  signIn: {
    summary: 'Sign in with a password',
    route: 'POST /v1/session',
    permission: 'public',
    input: z.object({ email, password: typedPassword }),
    output: me,
  },
  signInWithLink: {
    summary: 'Sign in with a one-time link',
    route: 'POST /v1/session/link',
    permission: 'public',
    input: z.object({ token: linkToken }),
    output: me,
  },
  createSignInLink: {
    summary: 'Make a link that signs a browser in to this workspace once, as the operator',
    route: 'POST /v1/sign-in-links',
    permission: 'system:manage',
    status: 201,
    input: z.object({ next: consolePath.default('/') }),
    output: z.object({ url: z.string(), expiresAt: time }),
  },
  signOut: {
    summary: 'Sign out',
    route: 'DELETE /v1/session',
    permission: 'public',
    input: nothing,
    output: nothing,
  },
  switchWorkspace: {
    summary: "Move the browser's session to another workspace",
    route: 'PUT /v1/session/workspace',
    permission: 'signed-in',
    audit: false,
    input: z.object({ workspaceId: id }),
    output: me,
  },
  getMe: {
    summary: 'Tell who is calling, and what they may do',
    route: 'GET /v1/me',
    permission: 'signed-in',
    input: nothing,
    output: me,
  },
  updateMe: {
    summary: 'Change your name, from a browser',
    route: 'PATCH /v1/me',
    permission: 'signed-in',
    input: z.object({ name }),
    output: me,
  },
  changePassword: {
    summary: 'Change your password, from a browser. It signs your other browsers out',
    route: 'PUT /v1/me/password',
    permission: 'signed-in',
    input: z.object({ currentPassword: typedPassword, newPassword }),
    output: nothing,
  },
});

export type Me = z.infer<typeof me>;
