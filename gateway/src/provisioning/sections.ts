import { z } from 'zod';
import { incidentRules, name, operations, type EntityReference, type HttpOperationName } from '@inquest/contracts';

export interface Section {
  schema: z.ZodObject;
  list: HttpOperationName;
  create: HttpOperationName;
  update: HttpOperationName;
  remove: HttpOperationName;
  /** Extra fields for the input of `list` and `create`. */
  scope?: Record<string, string>;
  /** The field that no update can change. */
  fixed?: string;
}

const names = z.array(name).nullable().optional();

/** The digest is required. Without it, each start would approve a tool even if its server had changed it. */
const reviewedTools = z.array(operations.reviewConnectionTools.input.shape.tools.element.required({ digest: true }));

/** Each entry is the input of an operation, with names in place of ids. A section may refer to those above it. */
export const SECTIONS = {
  sources: {
    schema: operations.createAlertSource.input,
    list: 'listAlertSources',
    create: 'createAlertSource',
    update: 'updateAlertSource',
    remove: 'deleteAlertSource',
    fixed: 'kind',
  },
  senders: {
    schema: operations.createAlertSender.input,
    list: 'listAlertSenders',
    create: 'createAlertSender',
    update: 'updateAlertSender',
    remove: 'deleteAlertSender',
    fixed: 'format',
  },
  connections: {
    schema: operations.createConnection.input.omit({ owner: true }).extend({
      tools: reviewedTools.optional(),
      dataSources: operations.chooseDataSources.input.shape.uids.optional(),
    }),
    list: 'listConnections',
    create: 'createConnection',
    update: 'updateConnection',
    remove: 'deleteConnection',
    scope: { owner: 'workspace' },
    fixed: 'kind',
  },
  channels: {
    schema: operations.createChannel.input,
    list: 'listChannels',
    create: 'createChannel',
    update: 'updateChannel',
    remove: 'deleteChannel',
    fixed: 'kind',
  },
  models: {
    schema: operations.createModel.input,
    list: 'listModels',
    create: 'createModel',
    update: 'updateModel',
    remove: 'deleteModel',
    fixed: 'kind',
  },
  agents: {
    schema: operations.createAgent.input.omit({ modelId: true, connectionIds: true, knowledgeBaseIds: true }).extend({
      model: name.nullable().optional(),
      connections: names,
      knowledgeBases: names,
      default: z.literal(true).optional(),
    }),
    list: 'listAgents',
    create: 'createAgent',
    update: 'updateAgent',
    remove: 'deleteAgent',
  },
} satisfies Record<string, Section>;

export type SectionName = keyof typeof SECTIONS;

export const absentEntry = z.object({ name, absent: z.literal(true) });

/** A declaration has no name, so its content identifies it. */
export const declarationEntry = operations.createDeclaration.input.extend({ absent: z.literal(true).optional() });

/** Gives the key that tells an entry apart from the others in its section. */
export function identityOf({ name, kind, entity, other }: Record<string, unknown>): string {
  const placeOf = (given: unknown): unknown[] => {
    const reference = (typeof given === 'string' ? { name: given } : given) as EntityReference | undefined;
    return [reference?.name, reference?.cluster, reference?.namespace];
  };
  return JSON.stringify(name ?? [kind, placeOf(entity), placeOf(other)]);
}

export const rulesEntry = incidentRules
  .extend({
    rules: z
      .array(incidentRules.shape.rules.element.omit({ agentId: true }).extend({ agent: name.optional() }))
      .max(100),
  })
  .partial();

export type Path = PropertyKey[];

/** One thing that a file asks for. */
export interface Entry {
  section: SectionName | 'incidentRules' | 'declarations';
  /** The workspace's name. It is unset for the first workspace. */
  workspace?: string;
  fields: Record<string, unknown>;
  /** Gives `file:line: field` for a field of this entry, or for the entry itself. */
  locate(path?: Path): string;
}
