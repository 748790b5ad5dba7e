import { isDeepStrictEqual } from 'node:util';
import type { AuditChange } from '@inquest/contracts';
import { redactDeep } from '@inquest/redaction';

type Values = Record<string, unknown>;

/** One write to a row, as a trigger stored it. An added row has no `before`, and a removed row has no `after`. */
export interface RowWrite {
  kind: string;
  id: string;
  name: string | null;
  before: Values | null;
  after: Values | null;
}

const HIDDEN = 'hidden_';

const isGroup = (value: unknown): value is Values =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const camelCase = (column: string): string => column.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());

/** Compares nested settings one by one, and names each by its path. */
function differences(path: string, before: unknown, after: unknown): AuditChange['fields'] {
  if (isDeepStrictEqual(before, after)) return [];
  const oldGroup = before ?? {};
  const newGroup = after ?? {};
  if (!isGroup(oldGroup) || !isGroup(newGroup)) return [{ field: path, before, after }];
  return Object.keys({ ...oldGroup, ...newGroup }).flatMap((key) =>
    differences(`${path}.${key}`, oldGroup[key] ?? null, newGroup[key] ?? null),
  );
}

function fieldsOf(before: Values, after: Values): AuditChange['fields'] {
  const shownBefore = redactDeep(before);
  const shownAfter = redactDeep(after);
  return Object.keys({ ...before, ...after }).flatMap((column) => {
    if (!column.startsWith(HIDDEN))
      return differences(camelCase(column), shownBefore[column] ?? null, shownAfter[column] ?? null);
    if ((before[column] ?? null) === (after[column] ?? null)) return [];
    const hide = (values: Values): string | null => (values[column] ? '[REDACTED]' : null);
    return [{ field: camelCase(column.slice(HIDDEN.length)), before: hide(before), after: hide(after) }];
  });
}

/** Some rows are only marked as deleted. This treats them as removed. */
const unlessDeleted = (values: Values | null): Values | null =>
  values?.deleted ? null : values && { ...values, deleted: null };

/** Combines all the writes to each row into one change. */
export function changesOf(writes: RowWrite[]): AuditChange[] {
  const rows = new Map<string, RowWrite>();
  for (const write of writes) {
    const key = `${write.kind} ${write.id}`;
    rows.set(key, { ...write, before: (rows.get(key) ?? write).before });
  }
  return [...rows.values()].flatMap(({ kind, id, name, ...row }): AuditChange[] => {
    const before = unlessDeleted(row.before);
    const after = unlessDeleted(row.after);
    const fields = fieldsOf(before ?? {}, after ?? {});
    const action = before && after ? 'changed' : after ? 'added' : 'removed';
    const ownName = (after ?? before)?.name as string | undefined;
    return fields.length ? [{ kind, id, name: name ?? ownName ?? null, action, fields }] : [];
  });
}
