import type { Connection, ConnectionFields, ConnectionLimits } from '@inquest/contracts';
import { required } from '../required';
import { endpointValues, toEndpoint, type EndpointValues } from '../ui';

export interface ConnectionValues
  extends
    EndpointValues,
    Record<'name' | 'kind' | 'command' | 'args' | 'env' | 'inheritEnv' | 'uiUrl' | 'serves', string> {
  reach: 'url' | 'command';
  settings: Record<string, unknown>;
  limits: Partial<Record<keyof ConnectionLimits, number | ''>>;
  enabled: boolean;
}

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
const PAIR = /^([^=\s]+)\s*=\s*(.*)$/;
const pairsOf = (text: string): Record<string, string> =>
  Object.fromEntries(linesOf(text).map((line) => required(PAIR.exec(line), 'a name and a value').slice(1)));
const filled = (values: object): Record<string, never> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== '')) as never;

export const arePairs = (text: string): boolean => linesOf(text).every((line) => PAIR.test(line));

export function valuesOf(defaultLimits: ConnectionLimits, saved?: Connection): ConnectionValues {
  return {
    ...endpointValues(saved && { url: saved.url ?? '', ca: saved.ca }, saved?.credentialKinds),
    name: saved?.name ?? '',
    kind: saved?.kind ?? 'prometheus',
    reach: saved?.command ? 'command' : 'url',
    command: saved?.command ?? '',
    args: saved?.args.join('\n') ?? '',
    env: '',
    inheritEnv: (saved?.command ? saved.inheritEnv : ['PATH', 'HOME']).join(', '),
    uiUrl: saved?.uiUrl ?? '',
    serves: Object.entries(saved?.serves ?? {})
      .map((pair) => pair.join('='))
      .join('\n'),
    settings: saved?.settings ?? {},
    limits: saved?.limits ?? defaultLimits,
    enabled: saved?.enabled ?? true,
  };
}

export function toFields(values: ConnectionValues, saved?: Connection): ConnectionFields {
  const { reach, command, args, env, inheritEnv, uiUrl, serves, settings, limits, enabled } = values;
  const program = {
    command,
    // An argument may be empty or span lines, which the box cannot show.
    ...(args !== saved?.args.join('\n') && { args: linesOf(args) }),
    ...(env.trim() && { env: pairsOf(env) }),
    inheritEnv: inheritEnv.split(/[\s,]+/).filter(Boolean),
  };
  return {
    ...(reach === 'command' ? program : toEndpoint(values)),
    uiUrl: uiUrl.trim() || null,
    serves: pairsOf(serves),
    settings: filled(settings),
    limits: filled(limits),
    enabled,
  };
}

/** Undefined for anything but a JSON object. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return value && typeof value === 'object' && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}
