export { v7 as newId } from 'uuid';

/** Drops the fields that were not given, since Prisma is set to refuse `undefined`. */
export function given<Fields extends object>(
  fields: Fields,
): { [Key in keyof Fields]?: Exclude<Fields[Key], undefined> } {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as never;
}

export function iso(time: Date): string;
export function iso(time: Date | null): string | null;
export function iso(time: Date | null): string | null {
  return time && time.toISOString();
}

export function isUniqueViolation(error: unknown): boolean {
  return ['P2002', '23505'].includes((error as { code?: string }).code ?? '');
}

/**
 * Writes JSON that Postgres accepts. Postgres refuses NUL, and the half of a surrogate pair that cutting a string can
 * leave.
 */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes('\\u')) return json;
  return json.replace(/\\(?:\\|u0000|ud[89a-f][\da-f]{2})/g, (escape) => (escape === '\\\\' ? escape : '\uFFFD'));
}

/** Escapes text so that a LIKE pattern, or Prisma's `contains`, matches it literally. */
export const likeLiteral = (text: string): string => text.replace(/[\\%_]/g, '\\$&');
