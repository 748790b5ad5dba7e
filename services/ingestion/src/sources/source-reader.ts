import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Credentials, Labels } from '@inquest/contracts';
import type { AlertSource } from '@inquest/db';
import { Egress, type Http } from '@inquest/egress';
import { scrubError } from '@inquest/redaction';
import { SecretBox } from '@inquest/runtime';
import { readLabelled } from '../formats/alertmanager';
import { fieldsOf, labelsOf, textOf } from '../formats/fields';
import { readBatch } from '../formats/read-payload';
import { withExternalLabels, type Sighting } from './sightings';

const DEADLINE_MS = 5000;
const MAX_BYTES = 64 * 2 ** 20;

export type Answer = { source: AlertSource } & ({ ok: true; sightings: Sighting[] } | { ok: false; error: string });

function readAll(items: unknown, { name, kind }: AlertSource): Sighting['reading'][] {
  if (!Array.isArray(items))
    throw new Error(
      `The reply is not a list of alerts. Check that this is the address of ${kind === 'prometheus' ? 'a Prometheus' : 'an Alertmanager'}.`,
    );
  return readBatch({ items, read: (item) => readLabelled(item, name, 'firing') }).readings;
}

/** Asks sources what is firing now. */
@Injectable()
export class SourceReader {
  /** By source and address. They change only when a Prometheus is reconfigured. */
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

  /** Never throws: a failure is an answer too. */
  async read(source: AlertSource): Promise<Answer> {
    try {
      const http = this.egress
        .http({ ...source, credentials: this.credentialsOf(source) })
        .within({ timeoutMs: DEADLINE_MS });
      const sightings = await (source.kind === 'prometheus'
        ? this.prometheus(http, source)
        : this.alertmanager(http, source));
      return { source, ok: true, sightings };
    } catch (error) {
      return { source, ok: false, error: scrubError(error) };
    }
  }

  private async alertmanager(http: Http, source: AlertSource): Promise<Sighting[]> {
    return readAll(await http.json('/api/v2/alerts', { maxBytes: MAX_BYTES }), source).map((reading) => ({
      sourceId: source.id,
      reading,
      suppressed: fieldsOf(reading.context.status).state === 'suppressed',
      partial: false,
    }));
  }

  private async prometheus(http: Http, source: AlertSource): Promise<Sighting[]> {
    const [reply, external] = await Promise.all([
      http.json('/api/v1/alerts', { maxBytes: MAX_BYTES }),
      this.externalLabelsOf(http, source),
    ]);
    const { status, error, data } = fieldsOf(reply);
    if (status === 'error') throw new Error(`Prometheus said: ${textOf(error)}`);
    const { alerts } = fieldsOf(data);
    return readAll(alerts === null ? [] : alerts, source)
      .filter(({ context }) => textOf(context.state)?.toLowerCase() === 'firing')
      .map((reading) => ({
        sourceId: source.id,
        reading: withExternalLabels(reading, external),
        suppressed: false,
        partial: true,
      }));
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
      // Keeping the last known ones keeps a passing failure from changing every alert's identity.
      return this.externalLabels.get(key, { allowStale: true }) ?? {};
    }
  }
}
