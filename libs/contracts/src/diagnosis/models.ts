import { z } from 'zod';
import { credentialKinds, credentials, endpoint } from '../core/endpoint';
import { operationsOf } from '../core/operation';
import { byId, httpUrl, id, name, nothing, page, pageQuery, time } from '../core/primitives';

const modelKind = z.enum(['chat', 'embedding']);
const price = z.number().min(0).max(1e6);

const settings = z.object({
  name,
  /** Up to `/chat/completions`. A query, such as Azure's `api-version`, is kept. */
  baseUrl: httpUrl,
  model: name,
  /** Agents that name no model use the default one. A workspace's first model of a kind becomes its default. */
  default: z.boolean(),
  contextTokens: z.int().min(4000).max(20_000_000),
  /** Null is a quarter of the context, up to 8,192. */
  maxOutputTokens: z.int().min(256).max(1_000_000).nullable(),
  /** For a million tokens, in the currency of your choice. */
  inputPrice: price,
  outputPrice: price,
  /** Without it, tools are described in the prompt. */
  toolCalling: z.boolean(),
  /** Without it, each reply comes whole. An endpoint that refuses to stream is found out by itself. */
  streaming: z.boolean(),
  timeoutSeconds: z.int().min(1).max(600),
  /** Further fields for each request, such as `reasoning_effort`. */
  extraBody: z.record(z.string(), z.unknown()),
  ca: endpoint.shape.ca,
});
const secrets = {
  apiKey: z
    .string()
    .trim()
    .max(16_000)
    .regex(/^[\x20-\x7e]*$/, 'must be one line of ASCII')
    .optional(),
  credentials: credentials.optional(),
};
const changes = settings.partial().extend(secrets);
const addition = changes
  .extend(settings.pick({ name: true, baseUrl: true, model: true }).shape)
  .extend({ kind: modelKind.default('chat') });

/** The window that the endpoint has stated or shown. Prompts are fitted to this or `contextTokens`, whichever is less. */
const foundContextTokens = z.int().nullable();

export const model = settings.extend({ id, kind: modelKind, credentialKinds, foundContextTokens, createdAt: time });

export const scene = z.enum([
  'diagnosis',
  'conversation',
  'claim_repair',
  'feedback_experience_draft',
  'embedding',
  'model_test',
]);
export const usage = z.object({ inputTokens: z.int(), outputTokens: z.int(), cost: z.number() });
const totals = usage.extend({ calls: z.int(), failed: z.int() });
const group = totals.extend({ key: z.string().nullable(), name: z.string().nullable() });
const budget = z.object({ cost: z.number().min(0).nullable(), tokens: z.int().min(0).nullable() });

export const modelCall = usage.extend({
  id,
  scene,
  userId: id.nullable(),
  agentId: id.nullable(),
  diagnosticId: id.nullable(),
  modelId: id,
  modelName: z.string(),
  /** A call is `started` while it runs under a budget, and stays so if its process died. */
  status: z.enum(['started', 'ok', 'failed']),
  error: z.string().nullable(),
  estimated: z.boolean(),
  durationMs: z.int(),
  createdAt: time,
});

export const modelOperations = operationsOf('diagnosis', {
  createModel: {
    summary: 'Add an OpenAI-compatible model',
    route: 'POST /v1/models',
    permission: 'models:manage',
    status: 201,
    input: addition,
    output: model,
  },
  listModels: {
    summary: 'List models',
    route: 'GET /v1/models',
    permission: 'models:manage',
    input: pageQuery,
    output: page(model),
  },
  updateModel: {
    summary: 'Change a model. A new address drops the stored credentials',
    route: 'PATCH /v1/models/{id}',
    permission: 'models:manage',
    input: changes.extend({ id }),
    output: model,
  },
  deleteModel: {
    summary: 'Delete a model. Its usage is kept, and the oldest other of its kind replaces it as the default',
    route: 'DELETE /v1/models/{id}',
    permission: 'models:manage',
    input: byId,
    output: nothing,
  },
  testModel: {
    summary: 'Make one small call to a model, and find the window that its server gives it',
    route: 'POST /v1/models/{id}/test',
    permission: 'models:manage',
    timeoutMs: 140_000,
    input: byId,
    output: z.object({
      ok: z.boolean(),
      error: z.string().nullable(),
      durationMs: z.int(),
      toolCalling: z.boolean().nullable(),
      streaming: z.boolean().nullable(),
      foundContextTokens,
    }),
  },
  getUsage: {
    summary: 'Sum up model calls, by default over the last 30 days',
    route: 'GET /v1/usage',
    permission: 'usage:read',
    input: z.object({ from: time.optional(), to: time.optional() }),
    output: z.object({
      total: totals,
      /** A day's key is its date in UTC. */
      byDay: z.array(group),
      byScene: z.array(group),
      byModel: z.array(group),
      byAgent: z.array(group),
      byUser: z.array(group),
      budget,
      spentThisMonth: z.object({ cost: z.number(), tokens: z.int() }),
    }),
  },
  listModelCalls: {
    summary: 'List model calls, failed ones too, newest first',
    route: 'GET /v1/usage/calls',
    permission: 'usage:read',
    input: pageQuery.extend({
      scene: scene.optional(),
      status: modelCall.shape.status.optional(),
      diagnosticId: id.optional(),
    }),
    output: page(modelCall),
  },
  setBudget: {
    summary: 'Set the monthly budget. Null is no limit',
    route: 'PUT /v1/usage/budget',
    permission: 'models:manage',
    input: budget,
    output: budget,
  },
});

export type Model = z.infer<typeof model>;
export type ModelKind = z.infer<typeof modelKind>;
export type ModelCall = z.infer<typeof modelCall>;
export type Scene = z.infer<typeof scene>;
export type Usage = z.infer<typeof usage>;
