import { Injectable } from '@nestjs/common';
import { EPISODE_COLUMNS, saveLedger } from '../episodes/episode-store';
import type { Episode } from '../episodes/episodes';
import { Ledger } from '../episodes/ledger';
import { groupMovements } from '../incidents/group-movements';
import { IncidentStore, type IncidentWork } from '../incidents/incident-store';

/** Enough to spread a commit's cost thinly, and few enough that an acknowledgement gets the lock within a moment. */
export const PER_COMMIT = 1000;

/** The only writer of episodes. */
@Injectable()
export class Recorder {
  constructor(private readonly incidents: IncidentStore) {}

  /** Commits what `fill` puts in a ledger, sorted into incidents. */
  record(workspaceId: string, fill: (work: IncidentWork, ledger: Ledger) => Promise<void>): Promise<Ledger> {
    const decide = async (work: IncidentWork): Promise<Ledger> => {
      const ledger = new Ledger(work.book.now);
      await fill(work, ledger);
      await groupMovements(work, ledger.movements);
      return ledger;
    };
    return this.incidents.change(workspaceId, decide, ({ tx }, ledger) => saveLedger(tx, workspaceId, ledger));
  }

  /** Ends some of the alerts that fit, and resolves to whether more may be left. In `where`, `$1` is the workspace. */
  async endSome(
    workspaceId: string,
    where: string,
    values: unknown[],
    end: (ledger: Ledger, episode: Episode) => void,
  ): Promise<boolean> {
    const { changed } = await this.record(workspaceId, async ({ tx }, ledger) => {
      const select = `SELECT ${EPISODE_COLUMNS} FROM alerts WHERE ${where} LIMIT ${PER_COMMIT}`;
      for (const episode of await tx.query<Episode>(select, [workspaceId, ...values])) end(ledger, episode);
    });
    return changed.size === PER_COMMIT;
  }
}
