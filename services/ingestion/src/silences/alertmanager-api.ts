import { z } from 'zod';
import type { Labels, Silence } from '@inquest/contracts';
import { EgressError, type Http } from '@inquest/egress';
import { redact } from '@inquest/redaction';
import { showMatcher } from './plan';

const created = z.object({ silenceID: z.string().min(1).max(128) });

const listed = z.array(
  z.object({
    id: z.string(),
    status: z.object({ state: z.string() }),
    // Before 0.22, a matcher could not be negated.
    matchers: z.array(
      z.object({ name: z.string(), value: z.string(), isRegex: z.boolean(), isEqual: z.boolean().default(true) }),
    ),
    endsAt: z.coerce.date(),
    createdBy: z.string(),
    comment: z.string(),
  }),
);

/** How far Alertmanager's clock may be behind. It moves a start in the past to its own present. */
const SKEW_MS = 5 * 60_000;

export interface NewSilence {
  matchers: Labels;
  endsAt: Date;
  createdBy: string;
  comment: string;
}

function read<Reply>(schema: z.ZodType<Reply>, reply: unknown): Reply {
  const { success, data } = schema.safeParse(reply);
  if (!success) throw new Error('The reply is not in the form that Alertmanager gives. Check the address.');
  return data;
}

/** Creates the silence and returns its id. */
export async function createSilence(http: Http, { matchers, ...rest }: NewSilence): Promise<string> {
  const json = {
    ...rest,
    startsAt: new Date(Date.now() - SKEW_MS),
    matchers: Object.entries(matchers).map(([name, value]) => ({ name, value, isRegex: false, isEqual: true })),
  };
  return read(created, await http.json('/api/v2/silences', { json, redirect: 'manual' })).silenceID;
}

/** Reads the silences among `ids` that have not ended. */
export async function readSilences(http: Http, ids: Set<string>): Promise<Omit<Silence, 'source' | 'own'>[]> {
  return read(listed, await http.json('/api/v2/silences'))
    .filter(({ id, status }) => ids.has(id) && status.state !== 'expired')
    .map(({ id, matchers, endsAt, createdBy, comment }) => ({
      id,
      matchers: matchers.map(({ name, value, isRegex, isEqual }) =>
        showMatcher(name, value, isRegex ? (isEqual ? '=~' : '!~') : isEqual ? '=' : '!='),
      ),
      endsAt: endsAt.toISOString(),
      createdBy: redact(createdBy),
      comment: redact(comment),
    }));
}

export async function endSilence(http: Http, id: string): Promise<void> {
  try {
    await http.request(`/api/v2/silence/${encodeURIComponent(id)}`, { method: 'DELETE', redirect: 'manual' });
  } catch (error) {
    // Versions differ in how they refuse a silence that has already ended or been forgotten.
    if (!(error instanceof EgressError && error.reply) || (await readSilences(http, new Set([id]))).length) throw error;
  }
}
