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

/** Someone who is not the operator joins `admin`'s workspace, with a role or with exactly some permissions. */
export async function addMember(
  inquest: TestInquest,
  role: string | Permission[] = 'member',
  admin = inquest.client,
): Promise<TestPerson> {
  const tag = randomUUID().slice(0, 8);
  const [email, password] = [`person-${tag}@example.com`, randomUUID()];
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

/** The admin of a new workspace, who is not the operator. `operator` calls there as the operator. */
export async function addWorkspace(
  inquest: TestInquest,
  language: Language = 'en',
): Promise<TestPerson & { operator: InquestClient; operatorKey: string }> {
  const { key } = await inquest.client.createWorkspace({
    name: `Workspace ${randomUUID().slice(0, 8)}`,
    language,
    keyName: 'test',
  });
  const operator = createClient({ url: inquest.url, apiKey: key! });
  return { ...(await addMember(inquest, 'admin', operator)), operator, operatorKey: key! };
}
