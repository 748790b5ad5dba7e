import { run } from './run';

export interface User {
  uid: number;
  gid: number;
}

/** Who runs a server that refuses root: `nobody` for root, and for anyone else no other user. */
export async function unprivilegedUser(): Promise<User | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  // On macOS nobody is -2, which `id` prints unsigned and Node takes only signed.
  const id = async (flag: string): Promise<number> => Number(await run('/usr/bin/id', [flag, 'nobody'])) | 0;
  return { uid: await id('-u'), gid: await id('-g') };
}
