import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { permission } from '../core/permissions';
import { byId, id, name, nothing, page, pageQuery, time } from '../core/primitives';
import { email, linkToken, me, typedPassword } from './account';

const permissions = z.array(permission).min(1).max(100);

export const member = z.object({
  /** The user's id. */
  id,
  name: z.string(),
  email: z.string().nullable(),
  role: z.string(),
  operator: z.boolean(),
  keyCount: z.int(),
  joinedAt: time,
});

export const invitation = z.object({ id, email: z.string(), role: z.string(), expiresAt: time });

export const role = z.object({
  id,
  name: z.string(),
  permissions: z.array(permission),
  builtIn: z.boolean(),
  memberCount: z.int(),
});

export const apiKey = z.object({
  id,
  name: z.string(),
  prefix: z.string(),
  /** Null for a key that may do all that its owner may. */
  scopes: z.array(permission).nullable(),
  ownerId: id,
  ownerName: z.string(),
  fromEnvironment: z.boolean(),
  /** The name of the key that made it. */
  madeBy: z.string().nullable(),
  /** When it stops working until its owner next uses single sign-on. */
  pausesAt: time.nullable(),
  createdAt: time,
  expiresAt: time.nullable(),
  lastUsedAt: time.nullable(),
});

const namedKey = apiKey.pick({ id: true, name: true });

export const peopleOperations = operationsOf('gateway', {
  listMembers: {
    summary: "List the workspace's people",
    route: 'GET /v1/members',
    permission: 'people:manage',
    input: pageQuery,
    output: page(member),
  },
  updateMember: {
    summary: "Change a person's role",
    route: 'PATCH /v1/members/{id}',
    permission: 'people:manage',
    input: byId.extend({ role: name }),
    output: member,
  },
  removeMember: {
    summary: 'Remove a person, with their keys, sessions and invitations',
    route: 'DELETE /v1/members/{id}',
    permission: 'people:manage',
    input: byId,
    output: nothing,
  },
  listInvitations: {
    summary: 'List the invitations that are still open',
    route: 'GET /v1/invitations',
    permission: 'people:manage',
    input: pageQuery,
    output: page(invitation),
  },
  createInvitation: {
    summary: 'Invite a person. The link is shown once, and replaces any earlier one for that address',
    route: 'POST /v1/invitations',
    permission: 'people:manage',
    status: 201,
    input: z.object({ email, role: name.default('member') }),
    output: invitation.extend({ url: z.string(), token: z.string() }),
  },
  revokeInvitation: {
    summary: 'Withdraw an invitation',
    route: 'DELETE /v1/invitations/{id}',
    permission: 'people:manage',
    input: byId,
    output: nothing,
  },
  previewInvitation: {
    summary: 'Read an invitation by its link',
    route: 'POST /v1/invitations/preview',
    permission: 'public',
    audit: false,
    input: z.object({ token: linkToken }),
    output: z.object({ workspaceName: z.string(), email: z.string(), role: z.string(), hasAccount: z.boolean() }),
  },
  acceptInvitation: {
    summary: 'Join a workspace and sign in: with a name and a new password, or as the account that was invited',
    route: 'POST /v1/invitations/accept',
    permission: 'public',
    input: z.object({ token: linkToken, name: name.optional(), password: typedPassword.optional() }),
    output: me,
  },
  listRoles: {
    summary: 'List roles and their permissions',
    route: 'GET /v1/roles',
    permission: 'people:manage',
    input: pageQuery,
    output: page(role),
  },
  createRole: {
    summary: 'Make a role',
    route: 'POST /v1/roles',
    permission: 'people:manage',
    status: 201,
    input: z.object({ name, permissions }),
    output: role,
  },
  updateRole: {
    summary: 'Change a role that is not built in',
    route: 'PATCH /v1/roles/{id}',
    permission: 'people:manage',
    input: byId.extend({ name: name.optional(), permissions: permissions.optional() }),
    output: role,
  },
  deleteRole: {
    summary: 'Delete a role that nobody has',
    route: 'DELETE /v1/roles/{id}',
    permission: 'people:manage',
    input: byId,
    output: nothing,
  },
  listKeys: {
    summary: "List your API keys, or with `all` the workspace's, which needs people:manage",
    route: 'GET /v1/keys',
    permission: 'signed-in',
    input: pageQuery.extend({ all: z.boolean().default(false) }),
    output: page(apiKey),
  },
  createKey: {
    summary: 'Make an API key, which is shown once. Without `scopes` it may do all that you may',
    route: 'POST /v1/keys',
    permission: 'keys:write',
    status: 201,
    // Strict, since a misspelt `scopes` would otherwise give a key with every permission.
    input: z.strictObject({ name, scopes: permissions.nullish(), expiresAt: time.nullish() }),
    output: apiKey.extend({ key: z.string() }),
  },
  revokeKey: {
    summary: 'Revoke an API key at once, with the keys that it made, except those that only send alerts',
    route: 'DELETE /v1/keys/{id}',
    permission: 'signed-in',
    input: byId,
    /** The keys that it made, at any remove. */
    output: z.object({ revoked: z.array(namedKey), kept: z.array(namedKey) }),
  },
});

export type Member = z.infer<typeof member>;
export type Invitation = z.infer<typeof invitation>;
export type Role = z.infer<typeof role>;
export type ApiKey = z.infer<typeof apiKey>;
