import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { serveLocally, type LocalServer } from '../local-server';

const USER = 'oncall@example.com';

export interface FakePagerDuty extends LocalServer {
  settings: Record<string, string>;
  /** The notes of each incident, by the incident's id. */
  notes: Record<string, { content: string; created_at: string }[]>;
  /** This many of the next notes are stored, but their reply is lost. */
  hangUps: number;
}

/** The notes and users of PagerDuty's REST API, for an account with one user and these incidents. */
export async function startPagerDuty(...incidentIds: string[]): Promise<FakePagerDuty> {
  const apiKey = randomUUID();
  const server = await serveLocally((request, response) => {
    void text(request).then((body) => {
      const reply = (status: number, json: object): void => void response.writeHead(status).end(JSON.stringify(json));
      const { pathname, searchParams } = new URL(request.url ?? '', server.url);
      const { authorization, from } = request.headers;
      if (authorization !== `Token token=${apiKey}`) return void response.writeHead(401).end();
      if (pathname === '/users')
        return reply(200, { users: USER.includes(searchParams.get('query') ?? '') ? [{ email: USER }] : [] });
      const notes = fake.notes[/^\/incidents\/(\w+)\/notes$/.exec(pathname)?.[1] ?? ''];
      if (!notes) return reply(404, { error: { message: 'Not Found', code: 2100 } });
      if (request.method === 'GET') return reply(200, { notes });
      const content = (JSON.parse(body) as { note?: { content?: string } }).note?.content;
      if (from !== USER || !content) return reply(400, { error: { message: 'Invalid Input Provided', code: 2001 } });
      notes.push({ content, created_at: new Date().toISOString() });
      if (fake.hangUps-- > 0) response.destroy();
      else reply(201, { note: notes.at(-1) });
    });
  });
  const fake: FakePagerDuty = {
    ...server,
    settings: { url: server.url, apiKey, from: USER },
    notes: Object.fromEntries(incidentIds.map((id) => [id, []])),
    hangUps: 0,
  };
  return fake;
}
