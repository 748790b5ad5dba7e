import { InquestError } from '@inquest/contracts';
import type { Fields, Listing, Named, Names } from './names';
import { identityOf, SECTIONS, type Entry, type Path, type Section } from './sections';

/** Says which of an entry's fields is at fault. */
class FieldError extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

async function find(names: Names, listing: Listing, name: unknown, path: Path): Promise<Named | undefined> {
  const found = await names.find(listing, name);
  if (found.length > 1) throw new FieldError(path, `${found.length} have this name. Rename or delete all but one.`);
  return found[0];
}

async function idOf(names: Names, listing: Listing, name: unknown, path: Path): Promise<string> {
  const found = await find(names, listing, name, path);
  if (!found) throw new FieldError(path, `there is none named "${String(name)}"`);
  return found.id;
}

async function withIds(names: Names, { model, connections, knowledgeBases, ...fields }: Fields): Promise<Fields> {
  const idsOf = async (listing: Listing, given: unknown, field: string): Promise<unknown> =>
    Array.isArray(given) ? Promise.all(given.map((name, index) => idOf(names, listing, name, [field, index]))) : given;
  return {
    ...fields,
    modelId: model && (await idOf(names, SECTIONS.models, model, ['model'])),
    connectionIds: await idsOf(SECTIONS.connections, connections, 'connections'),
    knowledgeBaseIds: await idsOf({ list: 'listKnowledgeBases' }, knowledgeBases, 'knowledgeBases'),
  };
}

async function applyRules(names: Names, fields: Fields): Promise<void> {
  const rules = (fields.rules as Fields[] | undefined)?.map(async ({ agent, ...rule }, index) => ({
    ...rule,
    agentId: agent ? await idOf(names, SECTIONS.agents, agent, ['rules', index, 'agent']) : null,
  }));
  await names.call('updateIncidentRules', { ...fields, rules: rules && (await Promise.all(rules)) });
}

async function applyDeclaration(names: Names, { absent, ...fields }: Fields): Promise<void> {
  if (!absent) return void (await names.call('createDeclaration', fields));
  // Deletions come last, so this list is read after all that the files add.
  const all = await names.all({ list: 'listDeclarations' });
  const existing = all.find((one) => identityOf(one) === identityOf(fields));
  if (existing) await names.call('deleteDeclaration', { id: existing.id });
}

/** Creates, updates or deletes the object with the entry's name. It is idempotent. */
export async function applyEntry(names: Names, { section: sectionName, fields }: Entry): Promise<void> {
  if (sectionName === 'incidentRules') return applyRules(names, fields);
  if (sectionName === 'declarations') return applyDeclaration(names, fields);
  const { call } = names;
  const section: Section = SECTIONS[sectionName];
  const existing = await find(names, section, fields.name, ['name']);
  if (fields.absent) return void (existing && (await call(section.remove, { id: existing.id })));

  const { fixed } = section;
  if (existing && fixed && existing[fixed] !== fields[fixed])
    throw new FieldError(
      [fixed],
      `it is ${String(existing[fixed])} and cannot change. Use another name, or delete it first.`,
    );
  const input = sectionName === 'agents' ? await withIds(names, fields) : fields;
  const saved = (await (existing
    ? call(section.update, { ...input, id: existing.id })
    : call(section.create, { ...input, ...section.scope }))) as Named;
  if (!existing) await names.add(section, saved);

  const { id } = saved;
  if (sectionName === 'agents' && fields.default) await call('updateAgent', { id, isDefault: true });
  if (fields.tools) await call('reviewConnectionTools', { id, tools: fields.tools });
  if (fields.dataSources) {
    await call('chooseDataSources', { id, uids: fields.dataSources });
    names.forget(section);
  }
}

/** Formats a failure as `file:line: field: cause`. A service starts its message with the field, when it knows it. */
export function describeFailure(entry: Entry, error: unknown): string {
  if (error instanceof FieldError) return `${entry.locate(error.path)}: ${error.message}`;
  const { message } = error as Error;
  const [, field, cause] = (error instanceof InquestError && /^([\w.]+): (.*)$/s.exec(message)) || [];
  return field ? `${entry.locate(field.split('.'))}: ${cause}` : `${entry.locate()}: ${message}`;
}
