import { InquestError, type HttpOperationName, type Page } from '@inquest/contracts';
import { SECTIONS, type Entry, type Path, type Section } from './sections';

type Fields = Record<string, unknown>;
type Named = Fields & { id: string; name: string };

/** Runs an operation in the entry's workspace. */
export type Call = (name: HttpOperationName, input: Fields) => Promise<unknown>;

/** Says which of an entry's fields is at fault. */
export class FieldError extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

type Listing = Pick<Section, 'list' | 'scope'>;

async function find(call: Call, { list, scope }: Listing, name: unknown, path: Path): Promise<Named | undefined> {
  const found: Named[] = [];
  let cursor: string | null = null;
  do {
    const page = (await call(list, { ...scope, limit: 100, ...(cursor && { cursor }) })) as Page<Named>;
    // The operator's personal things are listed too, and are not the workspace's to use.
    found.push(...page.items.filter((item) => item.name === name && item.owner !== 'personal' && !item.personal));
    cursor = page.nextCursor;
  } while (cursor);
  if (found.length > 1) throw new FieldError(path, `${found.length} have this name. Rename or delete all but one.`);
  return found[0];
}

async function idOf(call: Call, listing: Listing, name: unknown, path: Path): Promise<string> {
  const found = await find(call, listing, name, path);
  if (!found) throw new FieldError(path, `there is none named "${String(name)}"`);
  return found.id;
}

async function withIds(call: Call, { model, connections, knowledgeBases, ...fields }: Fields): Promise<Fields> {
  const idsOf = async (listing: Listing, names: unknown, field: string): Promise<unknown> =>
    Array.isArray(names) ? Promise.all(names.map((name, index) => idOf(call, listing, name, [field, index]))) : names;
  return {
    ...fields,
    modelId: model && (await idOf(call, SECTIONS.models, model, ['model'])),
    connectionIds: await idsOf(SECTIONS.connections, connections, 'connections'),
    knowledgeBaseIds: await idsOf({ list: 'listKnowledgeBases' }, knowledgeBases, 'knowledgeBases'),
  };
}

async function applyRules(call: Call, fields: Fields): Promise<void> {
  const rules = (fields.rules as Fields[] | undefined)?.map(async ({ agent, ...rule }, index) => ({
    ...rule,
    agentId: agent ? await idOf(call, SECTIONS.agents, agent, ['rules', index, 'agent']) : null,
  }));
  await call('updateIncidentRules', { ...fields, rules: rules && (await Promise.all(rules)) });
}

/** Makes, changes or deletes what has the entry's name. Doing it again changes nothing. */
export async function applyEntry(call: Call, { section: sectionName, fields }: Entry): Promise<void> {
  if (sectionName === 'incidentRules') return applyRules(call, fields);
  const section: Section = SECTIONS[sectionName];
  const existing = await find(call, section, fields.name, ['name']);
  if (fields.absent) return void (existing && (await call(section.remove, { id: existing.id })));

  const { fixed } = section;
  if (existing && fixed && existing[fixed] !== fields[fixed])
    throw new FieldError(
      [fixed],
      `it is ${String(existing[fixed])} and cannot change. Use another name, or delete it first.`,
    );
  const input = sectionName === 'agents' ? await withIds(call, fields) : fields;
  const { id } = (await (existing
    ? call(section.update, { ...input, id: existing.id })
    : call(section.create, { ...input, ...section.scope }))) as Named;

  if (sectionName === 'agents' && fields.default) await call('updateAgent', { id, isDefault: true });
  if (fields.tools) await call('reviewConnectionTools', { id, tools: fields.tools });
}

/** `file:line: field: cause`. A service names the field at the start of its message, when it knows it. */
export function describeFailure(entry: Entry, error: unknown): string {
  if (error instanceof FieldError) return `${entry.locate(error.path)}: ${error.message}`;
  const { message } = error as Error;
  const [, field, cause] = (error instanceof InquestError && /^([\w.]+): (.*)$/s.exec(message)) || [];
  return field ? `${entry.locate(field.split('.'))}: ${cause}` : `${entry.locate()}: ${message}`;
}
