import { EgressError, type HttpRequest } from '@inquest/egress';
import { Refusal, type Link, type Sending } from '../kind';
import { SIGNATURE, type Note } from './note';

interface Notes {
  notes?: { content?: string; created_at: string }[];
}

function call<Reply>(
  { egress, target, settings, signal }: Link,
  path: string,
  request: HttpRequest = {},
): Promise<Reply> {
  const headers = {
    accept: 'application/vnd.pagerduty+json;version=2',
    authorization: `Token token=${settings.apiKey}`,
    from: settings.from ?? '',
  };
  return egress.http(target).json<Reply>(path, { ...request, headers, signal, redirect: 'manual' });
}

/** PagerDuty has no idempotency key, so this looks at what Inquest last wrote there. */
async function addNote(link: Link, incidentId: string, { verdict, content }: Note): Promise<void> {
  const path = `/incidents/${encodeURIComponent(incidentId)}/notes`;
  const { notes = [] } = await call<Notes>(link, path);
  const latest = notes
    .filter((note) => note.content?.startsWith(SIGNATURE))
    .sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at))
    .at(-1);
  if (latest?.content?.split('\n')[0] !== verdict) await call(link, path, { json: { note: { content } } });
}

/** If one incident belongs to another PagerDuty account, the others still get the note. */
export async function send(link: Link, note: Note, { key }: Sending): Promise<string> {
  const unknown: string[] = [];
  for (const id of note.incidentIds)
    await addNote(link, id, note).catch((error: unknown) => {
      if (!(error instanceof EgressError) || error.reply?.status !== 404) throw error;
      unknown.push(id);
    });
  if (unknown.length)
    throw new Refusal(
      `PagerDuty has no incident ${unknown.join(', ')}. Check that the key is of the account that sent it.`,
    );
  return key;
}

export async function check(link: Link): Promise<void> {
  const { from = '' } = link.settings;
  const { users = [] } = await call<{ users?: { email?: string }[] }>(link, '/users', { query: { query: from } });
  if (!users.some(({ email }) => email?.toLowerCase() === from.toLowerCase()))
    throw new Refusal("No user of this PagerDuty account has the author's e-mail address.");
}
