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

/** Whether Postgres was away or too busy, so that the same work may succeed later. */
export function isStoreOutage(error: unknown): boolean {
  const { code = '', message = '' } = error as { code?: string; message?: string };
  return (
    /^(08|53|57P|55P03|25P03|P10(01|02|08|17)|P2024|P2028|P2037|ECONNRE|EPIPE)/.test(String(code)) ||
    /Connection terminated|timeout exceeded when trying to connect|not queryable|database system is|administrator command/.test(
      message,
    )
  );
}

/** JSON that Postgres accepts: it refuses NUL and half a surrogate pair, which cutting a string short can leave. */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(/\\(?:\\|u0000|ud[89a-f][\da-f]{2})/g, (escape) =>
    escape === '\\\\' ? escape : '\uFFFD',
  );
}

/** Makes a person's text match itself in LIKE, and so in Prisma's `contains`. */
export const escapeLike = (text: string): string => text.replace(/[\\%_]/g, '\\$&');
