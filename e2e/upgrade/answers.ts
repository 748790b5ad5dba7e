import { createClient } from '@inquest/client';
import { httpOperations } from '@inquest/contracts';
import { readEvents } from '@inquest/testing';

export interface Question {
  apiKey: string;
  path: string;
}

export interface Answer extends Question {
  reply: unknown;
}

/** What a release left behind, beside its backup and a snapshot. */
export interface Release {
  answers: Answer[];
  /** The keys of the operator in each workspace, and of a member. */
  apiKeys: { english: string; chinese: string; finance?: string; member: string };
  member: { email: string; password: string };
  diagnostics: { sample: string; live: string; withModel: string };
  webhookId: string;
}

/** These describe the program or the present moment, and no stored record. */
const NOT_RECORDS = [
  '/v1/system',
  '/v1/overview',
  '/v1/alerts/active',
  '/v1/alerts/noisiest',
  '/v1/alert-senders/presets',
  '/v1/channel-kinds',
  '/v1/connection-kinds',
  '/v1/diagnostics/{id}/why-not',
  '/v1/incidents/{id}/silences',
  '/v1/incidents/{id}/silences/preview',
];

/** These change by being asked for, or with the date. */
const MOVING_FIELDS = ['lastUsedAt', 'spentThisMonth'];

/** These are counted anew for each answer, by the tokenizer of the day. */
const TOKEN_COUNTS = /\/experiences\.(?:items\.\d+|totals)\.(?:tokens|room)$/;

/** The list that gives the ids for a path parameter, where that is not the path up to it. */
const LISTED_AT: Record<string, RegExp> = { '/v1/documents': /\/documents$/, '/v1/messages': /\/evidence-chain$/ };

/** The reply, or the status of a refusal. */
export async function ask(url: string, { apiKey, path }: Question): Promise<unknown> {
  const streamed = /^\/v1\/diagnostics\/(.+)\/stream$/.exec(path)?.[1];
  if (streamed) return readEvents(createClient({ url, apiKey }), streamed);
  const response = await fetch(url + path, { headers: { authorization: `Bearer ${apiKey}` } });
  const reply: unknown = await response.json();
  return response.ok ? reply : { refused: response.status };
}

function idsFor(collection: string, answers: Answer[]): string[] {
  type Listed = { id: string }[];
  return answers
    .filter(({ path }) => LISTED_AT[collection]?.test(path) ?? path === collection)
    .flatMap(({ reply }) => {
      const { items, messages } = reply as { items?: Listed; messages?: Listed };
      return (items ?? messages ?? []).map(({ id }) => id);
    });
}

/** Reads every list that this key may, and then everything about each item. */
export async function readEverything(url: string, apiKey: string, more: string[]): Promise<Answer[]> {
  const paths = httpOperations()
    .filter(({ method, path, download }) => method === 'GET' && !download && !NOT_RECORDS.includes(path))
    .map(({ path }) =>
      path === '/v1/usage' ? `${path}?from=2020-01-01T00:00:00Z&to=${new Date().toISOString()}` : path,
    )
    .concat('/v1/diagnostics/{id}/stream');
  const depthOf = (path: string): number => (!path.includes('{') ? 0 : LISTED_AT[path.split('/{')[0] ?? ''] ? 2 : 1);
  const answers: Answer[] = [];
  const add = async (path: string): Promise<void> =>
    void answers.push({ apiKey, path, reply: await ask(url, { apiKey, path }) });

  for (const path of paths.sort((one, other) => depthOf(one) - depthOf(other))) {
    const [collection = '', rest] = path.split('/{id}');
    if (rest === undefined) await add(path);
    else for (const id of idsFor(collection, answers)) await add(`${collection}/${id}${rest}`);
  }
  for (const path of more) await add(path);
  // A built-in connector's tools are part of the program.
  return answers.filter(({ reply }) => !JSON.stringify(reply).includes('"review":"built_in"'));
}

/** Each place where `now` no longer says what `before` did. New fields and new permissions are allowed. */
export function losses(before: unknown, now: unknown, place: string): string[] {
  const changed = (): string[] => [
    `${place} was ${JSON.stringify(before).slice(0, 200)}, and is ${JSON.stringify(now)?.slice(0, 200)}`,
  ];
  if (TOKEN_COUNTS.test(place)) return typeof before === typeof now ? [] : changed();
  if (typeof before !== 'object' || before === null) return before === now ? [] : changed();
  if (typeof now !== 'object' || now === null) return changed();
  if (Array.isArray(before)) {
    if (!Array.isArray(now)) return changed();
    if (place.endsWith('.permissions')) return before.every((name) => now.includes(name)) ? [] : changed();
    if (before.length !== now.length) return [`${place} had ${before.length} items, and has ${now.length}`];
  }
  return Object.entries(before)
    .filter(([field]) => !MOVING_FIELDS.includes(field))
    .flatMap(([field, value]) => losses(value, (now as Record<string, unknown>)[field], `${place}.${field}`));
}
