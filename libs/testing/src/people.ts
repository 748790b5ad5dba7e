import { randomUUID } from 'node:crypto';
import { createClient, type InquestClient } from '@inquest/client';
import type { Language, Permission } from '@inquest/contracts';
import type { TestInquest } from './test-inquest';

export interface TestPerson {
  /** Calls with `apiKey`. */
  client: InquestClient;
  apiKey: string;
  userId: string;
  workspaceId: string;
  email: string;
  password: string;
}

/** A client that keeps its cookie, as a browser does. */
export function cookieClient(url: string, headers?: Record<string, string>): InquestClient & { cookie(): string } {
  let cookie = '';
  const client = createClient({
    url,
    headers,
    async fetch(input, init) {
      const response = await fetch(input, { ...init, headers: { ...init?.headers, cookie } });
      cookie = response.headers.getSetCookie()[0]?.split(';')[0] ?? cookie;
      return response;
    },
  });
  return { ...client, cookie: () => cookie };
}

/** Adds a person who is not the operator to `admin`'s workspace, with a role or with exactly these permissions. */
export async function addMember(
  inquest: TestInquest,
  role: string | Permission[] = 'member',
  admin = inquest.client,
): Promise<TestPerson> {
  const tag = randomUUID().slice(0, 8);
  const email = `person-${tag}@example.com`;
  const password = randomUUID();
  const browser = cookieClient(inquest.url);
  // Everyone joins as a member, since other roles may not make a key.
  const { token } = await admin.createInvitation({ email, role: 'member' });
  const { user, workspace } = await browser.acceptInvitation({ token, name: `Person ${tag}`, password });
  const { key: apiKey } = await browser.createKey({ name: 'test' });
  const name =
    typeof role === 'string' ? role : (await admin.createRole({ name: `role-${tag}`, permissions: role })).name;
  await admin.updateMember({ id: user.id, role: name });
  return {
    client: createClient({ url: inquest.url, apiKey }),
    apiKey,
    userId: user.id,
    workspaceId: workspace.id,
    email,
    password,
  };
}

/**
 * Creates a workspace, and resolves to its admin, who is not the operator. `operator` is the operator's client there.
 */
export async function addWorkspace(
  inquest: TestInquest,
  language: Language = 'en',
): Promise<TestPerson & { operator: InquestClient; operatorKey: string }> {
  const { key } = await inquest.client.createWorkspace({
    name: `Workspace ${randomUUID().slice(0, 8)}`,
    language,
    keyName: 'test',
  });
  if (!key) throw new Error('Inquest made no key for the new workspace.');
  const operator = createClient({ url: inquest.url, apiKey: key });
  return { ...(await addMember(inquest, 'admin', operator)), operator, operatorKey: key };
}
