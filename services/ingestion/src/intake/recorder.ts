import { Injectable } from '@nestjs/common';
import { EPISODE_COLUMNS, saveEpisodes } from '../episodes/episode-store';
import type { Episode } from '../episodes/episodes';
import { EpisodeTracker } from '../episodes/episode-tracker';
import { groupChanges } from '../incidents/group-changes';
import { IncidentStore, type IncidentWork } from '../incidents/incident-store';

/** This many alerts share the cost of one commit, and an acknowledgement still gets the lock quickly. */
export const PER_COMMIT = 1000;

/** All writes to episodes go through this class. */
@Injectable()
export class Recorder {
  constructor(private readonly incidents: IncidentStore) {}

  /** Commits the changes that `fill` makes to episodes, and groups the alerts into incidents. */
  record(
    workspaceId: string,
    fill: (work: IncidentWork, episodes: EpisodeTracker) => Promise<void>,
  ): Promise<EpisodeTracker> {
    const decide = async (work: IncidentWork): Promise<EpisodeTracker> => {
      const episodes = new EpisodeTracker(work.tracker.now);
      await fill(work, episodes);
      await groupChanges(work, episodes.changes);
      return episodes;
    };
    return this.incidents.change(workspaceId, decide, ({ tx }, episodes) => saveEpisodes(tx, workspaceId, episodes));
  }

  /** Ends some of the alerts that fit, and resolves to whether more may be left. In `where`, `$1` is the workspace. */
  async endSome(
    workspaceId: string,
    where: string,
    values: unknown[],
    end: (episodes: EpisodeTracker, episode: Episode) => void,
  ): Promise<boolean> {
    const { changed } = await this.record(workspaceId, async ({ tx }, episodes) => {
      const select = `SELECT ${EPISODE_COLUMNS} FROM alerts WHERE ${where} LIMIT ${PER_COMMIT}`;
      // Unchecked SQL: the caller gives its condition.
      for (const episode of await tx.query<Episode>(select, [workspaceId, ...values])) end(episodes, episode);
    });
    return changed.size === PER_COMMIT;
  }
}
