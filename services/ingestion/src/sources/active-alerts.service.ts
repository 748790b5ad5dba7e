import { Injectable } from '@nestjs/common';
import { InquestError, type ActiveAlert, type Input, type Output } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { labelTest } from '@inquest/matchers';
import { Handles, type CallContext } from '@inquest/rpc';
import { alertOf } from '../alerts/redacted-alert';
import { readFilters, wordsOf } from '../alerts/label-filters';
import { levelOf, rankOf, rankOfLevel } from '../alerts/severity';
import { mergeSightings } from './sightings';
import { SourceReader } from './source-reader';

function mentions({ labels, annotations }: ActiveAlert, words: string[]): boolean {
  const text = words.length ? JSON.stringify([labels, annotations]).toLowerCase() : '';
  return words.every((word) => text.includes(word));
}

const descending = (a: string, b: string): number => (a < b ? 1 : a > b ? -1 : 0);

const byUrgency = (a: ActiveAlert, b: ActiveAlert): number =>
  rankOfLevel(b.level) - rankOfLevel(a.level) ||
  descending(a.startsAt ?? '', b.startsAt ?? '') ||
  descending(a.fingerprint, b.fingerprint);

@Injectable()
export class ActiveAlertsService {
  constructor(
    private readonly db: Database,
    private readonly reader: SourceReader,
  ) {}

  @Handles('listActiveAlerts')
  async list(input: Input<'listActiveAlerts'>, { caller }: CallContext): Promise<Output<'listActiveAlerts'>> {
    const fits = labelTest(readFilters(input.label));
    const rows = await this.db.prisma.alertSource.findMany({
      where: { workspaceId: caller.workspaceId },
      orderBy: { id: 'asc' },
    });
    const answers = await Promise.all(rows.map((source) => this.reader.read(source)));
    const sources = answers.map(({ source, ok, error }) => ({ name: source.name, ok, error }));
    if (sources.length && !sources.some(({ ok }) => ok)) {
      const causes = sources.map(({ name, error }) => `${name}: ${error}`).join(' ');
      throw new InquestError('ALERT_SOURCES_UNAVAILABLE', `No alert source answered. ${causes}`, { sources });
    }

    const names = new Map(rows.map(({ id, name }) => [id, name]));
    const words = wordsOf(input.search ?? '');
    const alerts = mergeSightings(answers.flatMap(({ sightings }) => sightings))
      .filter(({ suppressed }) => input.suppressed || !suppressed)
      .map(({ incoming, sourceIds, suppressed }): ActiveAlert => {
        const alert = alertOf(incoming);
        return {
          ...alert,
          level: levelOf(rankOf(alert.severity)),
          sources: sourceIds.flatMap((id) => names.get(id) ?? []),
          suppressed,
        };
      })
      .filter((alert) => fits(alert.labels) && mentions(alert, words))
      .sort(byUrgency);
    const from = Number(input.cursor ?? 0);
    const to = from + (input.limit ?? Infinity);
    const nextCursor = to < alerts.length ? String(to) : null;
    return { items: alerts.slice(from, to), nextCursor, total: alerts.length, configured: rows.length > 0, sources };
  }
}
