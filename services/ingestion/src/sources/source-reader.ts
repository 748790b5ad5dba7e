import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Credentials, Labels } from '@inquest/contracts';
import type { AlertSource } from '@inquest/db';
import { Egress, isFromVictoriaMetrics, lacksVmalert, mistakeIn, NO_VMALERT, type Http } from '@inquest/egress';
import { scrubError } from '@inquest/redaction';
import { SecretBox } from '@inquest/runtime';
import { readLabelled } from '../formats/alertmanager';
import { fieldsOf, labelsOf, listOf, textOf, timeOf } from '../formats/fields';
import { readBatch, type Rejected } from '../formats/read-payload';
import { withExternalLabels, type Sighting } from './sightings';

const DEADLINE_MS = 5000;
const MAX_BYTES = 64 * 2 ** 20;

/** With an `error`, alerts may be missing from the sightings, even if the source answered. */
export interface Answer {
  source: AlertSource;
  ok: boolean;
  sightings: Sighting[];
  error?: string;
  /** The first alert that could not be read. */
  leftOut?: Rejected | undefined;
}
type Listing = Pick<Answer, 'sightings' | 'error' | 'leftOut'>;

function readAll(
  items: unknown,
  { name, kind }: AlertSource,
): Pick<Answer, 'leftOut'> & { incomingAlerts: Sighting['incoming'][] } {
  if (!Array.isArray(items))
    throw new Error(
      `The reply is not a list of alerts. Check that this is the address of ${kind === 'prometheus' ? 'a Prometheus' : 'an Alertmanager'}.`,
    );
  const payload = readBatch({ items, read: (item) => readLabelled(item, name, 'firing') });
  const { incomingAlerts } = payload;
  return { incomingAlerts, leftOut: payload.rejected[0] };
}

/** Asks sources what is firing now. */
@Injectable()
export class SourceReader {
  /** External labels are cached by source and address. They change only when a Prometheus is reconfigured. */
  private readonly externalLabels = new LRUCache<string, Labels>({
    max: 1000,
    ttl: 5 * 60_000,
    noDeleteOnStaleGet: true,
  });

  constructor(
    private readonly egress: Egress,
    private readonly secrets: SecretBox,
  ) {}

  credentialsOf({ sealedCredentials }: Pick<AlertSource, 'sealedCredentials'>): Credentials | undefined {
    return sealedCredentials ? this.secrets.open<Credentials>(sealedCredentials) : undefined;
  }

  /** This never throws. A failure is returned in the answer. */
  async read(source: AlertSource, { checkAddress = false } = {}): Promise<Answer> {
    try {
      const listing = await (source.kind === 'prometheus' ? this.prometheus(source) : this.alertmanager(source));
      return { source, ok: true, ...listing };
    } catch (error) {
      const mistake = checkAddress ? await this.mistakeOf(source, error) : null;
      return { source, ok: false, sightings: [], error: scrubError(mistake ?? error) };
    }
  }

  /** Explains what is wrong with the source's address, if the error shows that. */
  private mistakeOf(source: AlertSource, error: unknown): Promise<string | null> {
    return mistakeIn(this.httpOf(source), source.kind === 'prometheus' ? 'Prometheus' : 'Alertmanager', error);
  }

  /** When its server started. Null if it does not say, as Mimir and vmalert do not. */
  async startOf(source: AlertSource): Promise<number | null> {
    const path = source.kind === 'prometheus' ? '/api/v1/status/runtimeinfo' : '/api/v2/status';
    const { data, uptime } = fieldsOf(
      await this.httpOf(source)
        .json(path)
        .catch(() => null),
    );
    return timeOf(fieldsOf(data).startTime ?? uptime);
  }

  httpOf(source: AlertSource): Http {
    return this.egress.http({ ...source, credentials: this.credentialsOf(source) }).within({ timeoutMs: DEADLINE_MS });
  }

  private async alertmanager(source: AlertSource): Promise<Listing> {
    const alerts = await this.httpOf(source).json('/api/v2/alerts', { maxBytes: MAX_BYTES });
    const { incomingAlerts, leftOut } = readAll(alerts, source);
    const sightings = incomingAlerts.map((incoming) => ({
      sourceId: source.id,
      incoming,
      suppressed: fieldsOf(incoming.context.status).state === 'suppressed',
      partial: false,
    }));
    return { sightings, leftOut };
  }

  private async prometheus(source: AlertSource): Promise<Listing> {
    const http = this.httpOf(source);
    const [{ headers, body }, external] = await Promise.all([
      http.jsonWithHeaders('/api/v1/alerts', { maxBytes: MAX_BYTES }),
      this.externalLabelsOf(http, source),
    ]);
    const { status, error, data, warnings } = fieldsOf(body);
    if (status === 'error') throw new Error(`Prometheus said: ${textOf(error)}`);
    const { alerts } = fieldsOf(data);
    const { incomingAlerts, leftOut } = readAll(alerts === null ? [] : alerts, source);
    const sightings = incomingAlerts
      .filter(({ context }) => textOf(context.state)?.toLowerCase() === 'firing')
      .map((incoming) => ({
        sourceId: source.id,
        incoming: withExternalLabels(incoming, external),
        suppressed: false,
        partial: true,
      }));
    if (!incomingAlerts.length && isFromVictoriaMetrics(headers) && (await lacksVmalert(http)))
      throw new Error(NO_VMALERT);
    // Thanos answers 200 without the alerts of a ruler that it cannot reach.
    const warning = textOf(...listOf(warnings).slice(0, 1));
    return {
      sightings,
      leftOut,
      ...(warning && { error: scrubError(`Alerts may be missing from its reply: ${warning}`) }),
    };
  }

  /** Thanos, Mimir and vmalert do not show their configuration, and then there are none. */
  private async externalLabelsOf(http: Http, { id, url }: AlertSource): Promise<Labels> {
    const key = `${id} ${url}`;
    const fresh = this.externalLabels.get(key);
    if (fresh) return fresh;
    try {
      const { data } = fieldsOf(await http.json('/api/v1/status/config'));
      const { parse } = await import('yaml');
      // Only the first section is wanted, and the rest can run to megabytes.
      const section = /^global:\n(?: .*\n?)*/m.exec(textOf(fieldsOf(data).yaml) ?? '')?.[0] ?? '';
      const labels = labelsOf(fieldsOf(fieldsOf(parse(section.slice(0, 64_000))).global).external_labels);
      this.externalLabels.set(key, labels);
      return labels;
    } catch {
      // The last known labels are used, so that a brief failure does not change every alert's fingerprint.
      return this.externalLabels.get(key, { allowStale: true }) ?? {};
    }
  }
}
