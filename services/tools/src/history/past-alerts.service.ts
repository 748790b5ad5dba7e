import { Injectable } from '@nestjs/common';
import type { Input, Labels, Output } from '@inquest/contracts';
import { redactDeep, scrubError } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { secretsIn, secretsInData, type Connection } from '../connections/connection';
import { ConnectionStore } from '../connections/connection-store';
import { withDeadline } from '../tool/deadline';
import { Toolbox } from '../toolbox/toolbox';

const DEADLINE_MS = 600_000;

/**
 * A server's own series lack its external labels. Adding the labels that the connection serves lets a diagnosis find it
 * again.
 */
const externalLabels = ({ serves }: Connection): Labels =>
  Object.fromEntries(Object.entries(serves).filter(([, pattern]) => !/[*|]/.test(pattern)));

@Injectable()
export class PastAlertsService {
  constructor(
    private readonly store: ConnectionStore,
    private readonly toolbox: Toolbox,
  ) {}

  @Handles('readPastAlerts')
  async read(range: Input<'readPastAlerts'>, { caller }: CallContext): Promise<Output<'readPastAlerts'>> {
    const [{ prometheus }, { PrometheusApi }, { readPastAlerts }] = await Promise.all([
      import('../connectors/prometheus'),
      import('../connectors/prometheus/api'),
      import('../connectors/prometheus/past-alerts'),
    ]);
    const from = Date.parse(range.from) / 1000;
    const to = Math.ceil(Date.parse(range.to) / 1000);
    const connections = await this.store.usable(caller, { personal: false, allowedIds: null });
    const errors: string[] = [];
    const reads = connections
      .filter(({ kind }) => kind === 'prometheus')
      .map((connection) =>
        withDeadline(DEADLINE_MS, async (signal) => {
          const { http, uiUrl } = await this.toolbox.contextOf(connection, prometheus, signal, true);
          const api = new PrometheusApi(http, uiUrl);
          const { firings, holds } = await readPastAlerts(api, from, to);
          errors.push(
            ...api.gaps.map(({ en }) => `${connection.name}: ${scrubError(en, secretsIn(connection.access))}`),
          );
          const labelled = firings.map((each) => ({
            ...each,
            labels: { ...externalLabels(connection), ...each.labels },
          }));
          return [
            { connectionName: connection.name, holds, firings: redactDeep(labelled, secretsInData(connection.access)) },
          ];
        }).catch((cause: unknown) => {
          errors.push(`${connection.name}: ${scrubError(cause, secretsIn(connection.access))}`);
          return [];
        }),
      );
    return { histories: (await Promise.all(reads)).flat(), errors };
  }
}
