import { run } from './run';

export interface User {
  uid: number;
  gid: number;
}

/**
 * Chooses the user for a server that refuses to run as root. It is `nobody` for root; anyone else needs no other user.
 */
export async function unprivilegedUser(): Promise<User | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  // On macOS the id of `nobody` is -2. `id` prints it unsigned, and Node accepts it only signed.
  const id = async (flag: string): Promise<number> => Number(await run('/usr/bin/id', [flag, 'nobody'])) | 0;
  return { uid: await id('-u'), gid: await id('-g') };
}
