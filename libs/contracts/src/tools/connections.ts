import { z } from 'zod';
import { credentialKinds, endpoint } from '../core/endpoint';
import { operationsOf } from '../core/operation';
import { byId, httpUrl, id, name, nothing, page, pageQuery, time } from '../core/primitives';
import { toolAudit } from './calls';

const jsonObject = z.record(z.string(), z.unknown());
const processText = z.string().max(16_000);
const variableName = z.string().regex(/^[A-Za-z_]\w{0,200}$/, 'must be the name of an environment variable');

/** `workspace` needs `connections:manage`, and is the default for those who have it. */
const owner = z.enum(['workspace', 'personal']);

/** Label to pattern, such as `{"cluster": "eu-*|us-1"}`. */
const serves = z.record(z.string().min(1).max(200), z.string().min(1).max(1000));

/** Across all replicas. They count requests to the server, of which one tool call may make many. */
const limits = z.object({
  concurrency: z.int().min(1).max(256),
  perSecond: z.number().min(0.1).max(10_000),
  timeoutSeconds: z.number().min(0.1).max(110),
});

const fields = endpoint
  .extend({
    url: z
      .url({
        protocol: /^(https?|postgres(ql)?|mysql|mariadb|rediss?)$/,
        error: 'must be an http:// or https:// address, or for a database a postgres://, mysql:// or redis:// one',
      })
      .max(2000),
    /** For an MCP server that Inquest starts, in place of `url`. Operators only. */
    command: processText.min(1),
    args: z.array(processText).max(200),
    env: z.record(variableName, processText),
    /** The variables that it gets from Inquest's own environment. `PATH` unless given. */
    inheritEnv: z.array(variableName).max(50),
    /** The source's own UI, where that is not at `url`. */
    uiUrl: httpUrl.nullable(),
    /** As `GET /v1/connection-kinds` describes them. */
    settings: jsonObject,
    serves,
    limits: limits.partial(),
    enabled: z.boolean(),
  })
  .partial();

const kind = z.string().min(1).max(50);
const connectionTest = z.object({ ok: z.boolean(), message: z.string() });

export const connection = z.object({
  id,
  name: z.string(),
  kind: z.string(),
  owner,
  /**
   * Secrets in the address and the arguments are redacted, and keep their stored values if sent back unchanged.
   * A caller who may not edit gets only the origin.
   */
  url: z.string().nullable(),
  command: z.string().nullable(),
  args: z.array(z.string()),
  envNames: z.array(z.string()),
  inheritEnv: z.array(z.string()),
  credentialKinds,
  ca: z.string().nullable(),
  uiUrl: z.string().nullable(),
  settings: jsonObject,
  serves,
  limits,
  enabled: z.boolean(),
  /** From the last test, discovery or call that changed it. Null before the first. */
  health: z.object({ ok: z.boolean(), error: z.string().nullable(), since: time }).nullable(),
  /** Whether the caller may change it. */
  editable: z.boolean(),
  createdAt: time,
});

const toolAccess = z.enum(['off', 'read', 'write']);

export const connectionTool = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: jsonObject,
  access: toolAccess,
  /** A `new` or `changed` tool is off. A `built_in` one cannot be reviewed. */
  review: z.enum(['built_in', 'new', 'changed', 'reviewed']),
  /** The server's own claim, which proves nothing. */
  readOnlyHint: z.boolean(),
  digest: z.string(),
  pinned: jsonObject,
  logSource: z.boolean(),
});

const toolReview = z.object({
  name: z.string().max(200),
  access: toolAccess,
  /** The definition that was reviewed. If the server now has another, the review is refused. */
  digest: z.string().optional(),
  /** Arguments that every call has, and that no model sees or sets. */
  pinned: jsonObject.optional(),
  logSource: z.boolean().optional(),
});

const connectionTools = z.object({ items: z.array(connectionTool) });
const dataSources = z.object({
  items: z.array(
    z.object({
      uid: z.string(),
      name: z.string(),
      /** Grafana's own word for it. */
      type: z.string(),
      /** Null if Inquest cannot read it through Grafana. */
      kind: z.string().nullable(),
      /** The connection that reads it, if it is chosen. */
      connectionId: id.nullable(),
    }),
  ),
});
/** Starting an MCP server can take as long as its connection's deadline. */
const REACHES_SERVER = { timeoutMs: 125_000 };

export const connectionOperations = operationsOf('tools', {
  listConnectionKinds: {
    summary: 'List the kinds of connection, each with the JSON Schema of its settings',
    route: 'GET /v1/connection-kinds',
    permission: 'connections:read',
    input: nothing,
    output: z.object({
      items: z.array(z.object({ kind: z.string(), mcp: z.boolean(), settingsSchema: jsonObject })),
      defaultLimits: limits,
    }),
  },
  listConnections: {
    summary: "List the workspace's connections and your own",
    route: 'GET /v1/connections',
    permission: 'connections:read',
    input: pageQuery.extend({ owner: owner.optional() }),
    output: page(connection),
  },
  createConnection: {
    summary: 'Add a connection',
    route: 'POST /v1/connections',
    permission: 'connections:write',
    input: fields.extend({ name, kind, owner: owner.optional() }),
    output: connection,
    status: 201,
  },
  importConnections: {
    summary: 'Add a connection for each entry of an `mcpServers` file, or none if any is wrong',
    route: 'POST /v1/connections/import',
    permission: 'connections:write',
    input: z.object({ mcpServers: z.record(name, jsonObject), owner: owner.optional() }),
    output: z.object({ items: z.array(connection) }),
    status: 201,
  },
  testConnectionDraft: {
    summary: 'Test a connection before saving it. With `id`, the fields are changes to that one',
    route: 'POST /v1/connections/test',
    permission: 'connections:write',
    input: fields.extend({ id: id.optional(), kind }),
    output: connectionTest,
    ...REACHES_SERVER,
  },
  getConnection: {
    summary: 'Read a connection',
    route: 'GET /v1/connections/{id}',
    permission: 'connections:read',
    input: byId,
    output: connection,
  },
  updateConnection: {
    summary: 'Change a connection. A new address drops the stored credentials and turns MCP tools off',
    route: 'PATCH /v1/connections/{id}',
    permission: 'connections:write',
    input: fields.extend({ id, name: name.optional() }),
    output: connection,
  },
  deleteConnection: {
    summary: 'Delete a connection. Evidence that it gave stays',
    route: 'DELETE /v1/connections/{id}',
    permission: 'signed-in',
    input: byId,
    output: nothing,
  },
  probeConnection: {
    summary: "Find out whether one of the workspace's connections answers again, and record its health",
    permission: 'diagnostics:write',
    input: byId,
    output: z.object({ ok: z.boolean() }),
    ...REACHES_SERVER,
  },
  testConnection: {
    summary: 'Test a connection, and record its health',
    route: 'POST /v1/connections/{id}/test',
    permission: 'connections:write',
    input: byId,
    output: connectionTest,
    audit: false,
    ...REACHES_SERVER,
  },
  listConnectionTools: {
    summary: "List a connection's tools, allowed or not",
    route: 'GET /v1/connections/{id}/tools',
    permission: 'connections:read',
    input: byId,
    output: connectionTools,
    ...REACHES_SERVER,
  },
  reviewConnectionTools: {
    summary: "Allow or turn off an MCP server's tools. Those not named stay as they are",
    route: 'PATCH /v1/connections/{id}/tools',
    permission: 'connections:write',
    input: z.object({ id, tools: z.array(toolReview).max(1000) }),
    output: connectionTools,
    ...REACHES_SERVER,
  },
  listDataSources: {
    summary: 'List the data sources behind a Grafana connection',
    route: 'GET /v1/connections/{id}/data-sources',
    permission: 'connections:write',
    input: byId,
    output: dataSources,
    ...REACHES_SERVER,
  },
  chooseDataSources: {
    summary: "Make a connection through Grafana's proxy for each of these data sources, and delete those of the others",
    route: 'PUT /v1/connections/{id}/data-sources',
    permission: 'connections:write',
    input: z.object({
      id,
      uids: z.array(z.string().regex(/^[\w-]{1,100}$/, 'must be the uid of a data source')).max(100),
    }),
    output: dataSources,
    ...REACHES_SERVER,
  },
  listConnectionAudits: {
    summary: 'List the calls made through a connection, newest first',
    route: 'GET /v1/connections/{id}/audits',
    permission: 'connections:write',
    input: pageQuery.extend({ id }),
    /** A read for a diagnosis that the caller cannot see shows neither that diagnosis nor what it asked. */
    output: page(toolAudit.extend({ diagnosticId: id.nullable(), userName: z.string().nullable() })),
  },
});

export type Connection = z.infer<typeof connection>;
export type ConnectionFields = z.infer<typeof fields>;
export type ConnectionLimits = z.infer<typeof limits>;
export type ConnectionTool = z.infer<typeof connectionTool>;
export type ToolReview = z.infer<typeof toolReview>;
