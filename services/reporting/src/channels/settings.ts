import { z } from 'zod';
import { httpUrl, invalidInput } from '@inquest/contracts';
import type { Field, Kind, Settings } from './kind';

const originOf = (url = ''): string => (URL.canParse(url) ? new URL(url).origin : url);

function schemaOf({ name, required, shape }: Field): z.ZodType {
  const text = z.string({ error: 'is required' });
  const shaped = name === 'url' ? text.pipe(httpUrl) : shape ? text.regex(...shape) : text;
  return required ? shaped : shaped.optional();
}

/**
 * Computes a channel's new settings. An empty value clears a field, except a secret, which a form cannot show and so
 * keeps.
 */
export function settle(
  { fields }: Kind,
  given: Record<string, string>,
  stored?: Settings,
): { settings: Settings; generated: Record<string, string> } {
  const generated: Record<string, string> = {};
  const valueOf = (field: Field, kept = stored?.[field.name]): string | undefined =>
    (field.secret ? given[field.name] || kept : (given[field.name] ?? kept)) ||
    field.default ||
    (field.generate && (generated[field.name] = field.generate()));
  const moved = fields.some((field) => field.name === 'url' && originOf(valueOf(field)) !== originOf(stored?.url));
  // Secrets are dropped when the address changes, so that they are not sent to another server.
  const values = fields.map((field) => [
    field.name,
    moved && field.secret && !field.generate ? valueOf(field, '') : valueOf(field),
  ]);
  const shape = z.strictObject(Object.fromEntries(fields.map((field) => [field.name, schemaOf(field)])));
  const checked = z.object({ settings: shape }).safeParse({ settings: { ...given, ...Object.fromEntries(values) } });
  if (!checked.success) throw invalidInput(checked.error);
  return { settings: checked.data.settings as Settings, generated };
}

export function shownOf({ fields }: Kind, settings: Settings): Record<string, string> {
  return Object.fromEntries(
    fields.flatMap(({ name, secret }) => (!secret && settings[name] ? [[name, settings[name]]] : [])),
  );
}

/** For the redactor. A webhook's path is often its only credential, and a Teams workflow's is its `sig`. */
export function secretValues({ fields }: Kind, settings: Settings): string[] {
  const { pathname, search, searchParams } = new URL(settings.url);
  const values = fields.flatMap(({ name, secret }) =>
    secret ? [settings[name], ...(name === 'url' ? [pathname + search, searchParams.get('sig')] : [])] : [],
  );
  return values.filter((value): value is string => !!value && value.length > 8);
}
