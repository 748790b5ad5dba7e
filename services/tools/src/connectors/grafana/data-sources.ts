import { z } from 'zod';
import type { Http } from '@inquest/egress';
import { shaped } from '../../tool/reply-shape';

export interface DataSource {
  uid: string;
  name: string;
  type: string;
  /** The kind of connection that can read it through Grafana. */
  kind: string | null;
}

/** Elasticsearch is not here, because Grafana's proxy refuses its searches. */
const KINDS = new Map([
  ['prometheus', 'prometheus'],
  ['victoriametrics-metrics-datasource', 'prometheus'],
  ['loki', 'loki'],
  ['tempo', 'tempo'],
  ['jaeger', 'jaeger'],
]);

const listReply = z.array(z.object({ uid: z.string(), name: z.string(), type: z.string() }));

export async function listDataSources(http: Http): Promise<DataSource[]> {
  const listed = shaped(listReply, await http.json('/api/datasources'), 'Grafana');
  return listed.map(({ uid, name, type }) => ({ uid, name, type, kind: KINDS.get(type) ?? null }));
}
