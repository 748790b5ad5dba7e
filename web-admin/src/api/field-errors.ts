import { ApiError } from '@inquest/client';

export interface FieldError {
  /** As the API names it. It is empty for the request as a whole. */
  field: string;
  message: string;
}

/** Refusals that are about one field, though they do not name it. */
const ABOUT: [RegExp, string][] = [
  [/has this name|already a role named|^A document's name/, 'name'],
  [/already in this workspace/, 'email'],
];
/** The fields whose inputs in forms have another name than in the API. */
const INPUTS: Record<string, string> = { bearerToken: 'token', expiresAt: 'days', mcpServers: 'json' };

export function fieldErrorsOf(error: Error | null): FieldError[] {
  if (!(error instanceof ApiError)) return [];
  const { code, message, problem } = error;
  // For a code other than INVALID_INPUT, the error's own message says more than the field's.
  if (problem.errors?.length)
    return code === 'INVALID_INPUT' ? problem.errors : problem.errors.map(({ field }) => ({ field, message }));
  const [, named, rest] = (code === 'INVALID_INPUT' && /^([a-z]\w*): ([a-z].*)$/s.exec(message)) || [];
  if (named && rest) return [{ field: named, message: rest }];
  const field = code === 'ADDRESS_REFUSED' ? 'url' : ABOUT.find(([pattern]) => pattern.test(message))?.[1];
  return field ? [{ field, message }] : [];
}

/**
 * Finds the form's input for a field of the API. For example, `rules[0].match[2]` may be typed into `rules.0.match`.
 */
export function inputFor(field: string, inputs: string[]): string | undefined {
  const parts = field.match(/[^.[\]"]+/g) ?? [];
  const enclosing = parts.map((_, index) => parts.slice(0, parts.length - index).join('.'));
  const names = parts.toReversed().map((part) => INPUTS[part] ?? part);
  return (
    enclosing.find((path) => inputs.includes(path)) ??
    names.flatMap((name) => inputs.filter((input) => input.split('.').at(-1) === name && !/\.\d+\./.test(input)))[0]
  );
}
