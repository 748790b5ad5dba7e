import { migrate } from '@inquest/db';
import { SetupError } from '@inquest/programs';

/** Matches network errors, and the codes for an untrusted certificate, a wrong password or an unknown database. */
const CANNOT_CONNECT =
  /^(ECONNREFUSED|ECONNRESET|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|E(HOST|NET)UNREACH|.*CERT.*|UNABLE_TO_VERIFY.*|08P01|28000|28P01|3D000)$/;

/** Migrates the database. This is a process's first use of Postgres, so it also explains a wrong address. */
export async function migrateDatabase(databaseUrl: string, report: (text: string) => void): Promise<void> {
  await migrate(databaseUrl, { report }).catch((error: NodeJS.ErrnoException) => {
    if (!CANNOT_CONNECT.test(error.code ?? '')) throw error;
    const { host } = new URL(databaseUrl);
    throw new SetupError(`Cannot use the Postgres at ${host}: ${error.message || error.code}. Check DATABASE_URL.`);
  });
}
