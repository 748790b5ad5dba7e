import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { idAt } from '../alerts/episode-ids';
import type { Episode } from '../episodes/episodes';
import type { EpisodeTracker } from '../episodes/episode-tracker';
import { Recorder } from '../intake/recorder';
import { SourceReader, type Answer } from './source-reader';

/**
 * How long a source may need to list all its alerts again after a restart. Both kinds keep alerts only in memory.
 * Prometheus resends its alerts to Alertmanager every minute or two, and by default lets its own stay pending for up to
 * ten minutes.
 */
const refillMs = (kind: string): number => (kind === 'prometheus' ? 15 : 5) * 60_000;

const ABSENT = `workspace_id = $1 AND state <> 'resolved' AND (state = 'firing' OR reason = 'silenced')
  AND polled_by && $2 AND NOT polled_by && $3 AND seen_at < $4 AND fingerprint <> ALL ($5)`;
const FROM_BEFORE_RESTART = `EXISTS (SELECT FROM json_each_text($6) AS restart WHERE key = ANY (polled_by) AND id < value)`;

/** Unlike a webhook, a poll lists all that fires. So an alert has ended once every source that showed it answers without it. */
@Injectable()
export class Absences {
  constructor(
    private readonly db: Database,
    private readonly reader: SourceReader,
    private readonly recorder: Recorder,
  ) {}

  async end(workspaceId: string, answers: Answer[], present: Set<string>, askedAt: Date): Promise<void> {
    const complete = answers.filter(({ error }) => !error);
    const incomplete = answers.filter(({ error }) => error);
    const idsOf = (some: Answer[]): string[] => some.map(({ source }) => source.id);
    const values: unknown[] = [idsOf(complete), idsOf(incomplete), askedAt, [...present]];
    if (!(await this.db.query(`SELECT FROM alerts WHERE ${ABSENT} LIMIT 1`, [workspaceId, ...values])).length) return;

    values.push(JSON.stringify(await this.restartsOf(complete)));
    const resolve = (episodes: EpisodeTracker, episode: Episode): void =>
      episodes.end(episode, 'resolved', 'absent', +askedAt);
    while (await this.recorder.endSome(workspaceId, `${ABSENT} AND NOT ${FROM_BEFORE_RESTART}`, values, resolve));
  }

  /** For each source that has just started, the id below which alerts are from before that. */
  private async restartsOf(answers: Answer[]): Promise<Record<string, string>> {
    const restarts = answers.map(async ({ source }) => {
      const start = await this.reader.startOf(source);
      return start && Math.abs(Date.now() - start) < refillMs(source.kind) ? [[source.id, idAt(start)] as const] : [];
    });
    return Object.fromEntries((await Promise.all(restarts)).flat());
  }
}
