import { Injectable } from '@nestjs/common';
import { InquestError, type Input, type Output } from '@inquest/contracts';
import { scrubError } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { secretsIn, type Connection } from '../connections/connection';
import { ConnectionStore } from '../connections/connection-store';
import { grafana as connector } from '../connectors/grafana';
import { listDataSources, type DataSource } from '../connectors/grafana/data-sources';
import { proxyUrl } from '../connectors/grafana/proxy';
import { CALL_DEADLINE_MS, withDeadline } from '../tool/deadline';
import { loadKind } from '../toolbox/kinds';
import { Toolbox } from '../toolbox/toolbox';
import { blankConnection } from './edit';

/** Derives the address, credentials and UI link of a data source's connection from its Grafana connection. */
function through({ id, access, uiUrl }: Connection, uid: string): Pick<Connection, 'access' | 'uiUrl'> {
  if (!access.endpoint) throw new InquestError('INVALID_INPUT', 'url: give the address of Grafana.');
  const { origin, pathname } = new URL(access.endpoint.url);
  const endpoint = { ...access.endpoint, url: proxyUrl(access.endpoint.url, uid) };
  return { access: { ...access, endpoint, grafana: { id, uid } }, uiUrl: uiUrl ?? origin + pathname };
}

/**
 * Manages the connections that go through a Grafana's proxy. Each has its own settings, but uses the Grafana's address
 * and token.
 */
@Injectable()
export class GrafanaSources {
  constructor(
    private readonly store: ConnectionStore,
    private readonly toolbox: Toolbox,
  ) {}

  @Handles('listDataSources')
  async list({ id }: Input<'listDataSources'>, { caller }: CallContext): Promise<Output<'listDataSources'>> {
    const grafana = await this.store.editable(caller, id);
    return this.present(grafana, await this.listed(grafana));
  }

  @Handles('chooseDataSources')
  async choose(
    { id, uids }: Input<'chooseDataSources'>,
    { caller }: CallContext,
  ): Promise<Output<'chooseDataSources'>> {
    const grafana = await this.store.editable(caller, id);
    const [listed, made] = await Promise.all([this.listed(grafana), this.madeThrough(grafana)]);
    const missing = [...new Set(uids)].filter((uid) => !made.has(uid));
    const added = await Promise.all(missing.map((uid) => this.connectionFor(grafana, uid, listed)));
    const dropped = [...made].flatMap(([uid, connection]) => (uids.includes(uid) ? [] : [connection]));
    // This save fails if someone else has edited the Grafana, or chosen its data sources, since it was read.
    await this.store.save(grafana);
    await this.store.add(added);
    await this.store.remove(dropped);
    return this.present(grafana, listed);
  }

  /** Passes a Grafana's new address or token on to its data sources' connections. */
  async follow(grafana: Connection): Promise<void> {
    for (const [uid, connection] of await this.madeThrough(grafana))
      await this.store.save({ ...connection, ...through(grafana, uid), healthError: null, healthSince: null });
  }

  /** Maps the uid of each data source to the connection that was made for it. */
  async madeThrough(grafana: Connection): Promise<Map<string, Connection>> {
    const all = grafana.kind === 'grafana' ? await this.store.beside(grafana) : [];
    return new Map(
      all.flatMap((one) => (one.access.grafana?.id === grafana.id ? [[one.access.grafana.uid, one]] : [])),
    );
  }

  private async connectionFor(grafana: Connection, uid: string, listed: DataSource[]): Promise<Connection> {
    const source = listed.find((one) => one.uid === uid);
    if (!source) throw new InquestError('INVALID_INPUT', `uids: Grafana lists no data source with the uid ${uid}.`);
    const { name, kind, type } = source;
    if (!kind) throw new InquestError('INVALID_INPUT', `uids: Inquest cannot read ${name} (${type}) through Grafana.`);
    const { workspaceId, ownerId, serves } = grafana;
    const blank = blankConnection({ workspaceId, ownerId, name: `${grafana.name} / ${name}`.slice(0, 200), kind });
    const settings = (await loadKind(kind)).settings.parse({}) as Connection['settings'];
    return { ...blank, ...through(grafana, uid), settings, serves };
  }

  private async listed(grafana: Connection): Promise<DataSource[]> {
    if (grafana.kind !== 'grafana')
      throw new InquestError('INVALID_INPUT', 'Only a Grafana connection has data sources.');
    return withDeadline(CALL_DEADLINE_MS, async (signal) =>
      listDataSources((await this.toolbox.contextOf(grafana, connector, signal)).http),
    ).catch((error: unknown) => {
      throw new InquestError('CONNECTION_FAILED', scrubError(error, secretsIn(grafana.access)));
    });
  }

  /** A data source that is gone from Grafana is still listed, so that it can be deselected. */
  private async present(grafana: Connection, listed: DataSource[]): Promise<Output<'listDataSources'>> {
    const made = await this.madeThrough(grafana);
    const gone = [...made].flatMap(([uid, { name, kind }]) =>
      listed.some((one) => one.uid === uid) ? [] : [{ uid, name, type: kind, kind }],
    );
    return { items: [...listed, ...gone].map((one) => ({ ...one, connectionId: made.get(one.uid)?.id ?? null })) };
  }
}
