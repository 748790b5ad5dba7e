import { z } from 'zod';
import { searchResult } from '../../logs/summary';
import { surveyLogs, type Counts, type LogFilter, type LogStore } from '../../logs/survey';
import { tool, type Connector, type ToolContext } from '../../tool/connector';
import { namespaceOf } from '../../tool/scope';
import { windowOf } from '../../tool/window';
import {
  fetchLines,
  provenanceOf,
  readLayout,
  search,
  settings,
  type Layout,
  type SearchReply,
  type Settings,
} from './api';

const LINES = 300;
/** With 120 buckets each, this stays under the 65,535 that a search may return. */
const MAX_SERVICES = 300;

/** The tokens that start the errors of .NET and klog. A search by words cannot anchor them to the start of a line. */
const TERSE_ERRORS = ['fail', 'crit', '/[ef][01][0-9][0-3][0-9]/'];

const phrase = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;
const anyOf = (field: string, terms: string[]): string => `${field}:(${terms.join(' OR ')})`;
/** A keyword field is case-sensitive, so each word is searched in three spellings. */
const spellings = (word: string): string[] => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)];

function toLucene({ services, words, levels }: LogFilter, layout: Layout, namespace?: string): string {
  const levelled = layout.levels.map((field) => anyOf(field, [...new Set(levels.flatMap(spellings))]));
  // A line that states its level is judged by that, and any other by its words.
  const unlevelled = layout.wordedLevels.map((field) => ` AND NOT _exists_:${field}`).join('');
  const messages = layout.messages.map((field) => `(${anyOf(field, [...words, ...TERSE_ERRORS])}${unlevelled})`);
  return [
    `(${[...levelled, ...messages].join(' OR ') || words.join(' OR ')})`,
    ...(services.length && layout.service ? [anyOf(layout.service, services.map(phrase))] : []),
    ...(namespace && layout.namespace ? [`${layout.namespace}:${phrase(namespace)}`] : []),
  ].join(' AND ');
}

/**
 * Gives the counts of each service. The remainder, under an empty name, is records with no service or one past the
 * limit.
 */
function countsIn({ times, services }: SearchReply['aggregations'] = {}, step: number): Counts[] {
  const rest = new Map(times?.buckets.map(({ key, doc_count }) => [key + step, doc_count]));
  const named = (services?.buckets ?? [])
    .filter(({ key }) => key)
    .map(({ key, times: own }): Counts => ({
      service: String(key),
      buckets: own.buckets.map((bucket) => [bucket.key + step, bucket.doc_count]),
    }));
  for (const [time, count] of named.flatMap(({ buckets }) => buckets)) {
    const total = rest.get(time);
    if (total !== undefined) rest.set(time, total - count);
  }
  const others = [...rest].filter(([, count]) => count > 0);
  return others.length ? [...named, { service: '', buckets: others }] : named;
}

function storeOf(context: ToolContext<Settings>, layout: Layout): LogStore {
  const queryOf = (filter: LogFilter): string => toLucene(filter, layout, namespaceOf(context.subject));
  return {
    provenance: (filter, range) => provenanceOf(context, queryOf(filter), range),
    async fetch(filter, range) {
      const { lines, total } = await fetchLines(context, queryOf(filter), range, {
        size: LINES,
        order: 'asc',
        serviceField: layout.service,
      });
      return { lines, whole: total <= LINES };
    },
    async histogram(filter, range, step) {
      const times = {
        date_histogram: { field: context.settings.timeField, fixed_interval: `${step}ms`, min_doc_count: 1 },
      };
      const services = { terms: { field: layout.service, size: MAX_SERVICES }, aggs: { times } };
      const { aggregations } = await search(context, queryOf(filter), range, {
        size: 0,
        aggs: { times, ...(layout.service && { services }) },
      });
      return countsIn(aggregations, step);
    },
  };
}

const survey = tool({
  description: 'Counts error records by service, before and after the onset, and gives examples.',
  arguments: z.object({}),
  stages: ['opening', 'closer'],
  run: async (_args, context: ToolContext<Settings>) =>
    surveyLogs(storeOf(context, await readLayout(context, windowOf(context.subject))), context.subject),
});

const searchLogs = tool({
  description:
    'Searches the time being diagnosed with a Lucene query string. Gives ten of the newest records and the true count.',
  arguments: z.object({
    query: z.string().min(1).max(5000).describe('Such as service.name:"cart" AND message:timeout'),
  }),
  async run({ query }, context: ToolContext<Settings>) {
    const window = windowOf(context.subject);
    const { lines, total } = await fetchLines(context, query, window, { size: LINES, order: 'desc' });
    // An index pattern that matches nothing, or a wrong time field, also gives no hits. `readLayout` throws for either.
    if (!total) await readLayout(context, window);
    return { ...provenanceOf(context, query, window), ...searchResult(lines, { count: total, exact: true }) };
  },
});

/** This connector serves OpenSearch too, because it uses only the APIs that both have. */
export const elasticsearch: Connector<Settings> = {
  settings,
  tools: { survey_logs: survey, search_logs: searchLogs },
  async test(context) {
    const lastHour = { from: Date.now() - 3_600_000, to: Date.now() };
    const { service } = await readLayout(context, lastHour);
    const { hits } = await search(context, null, lastHour, { size: 0 });
    const services = service ? `Services are told apart by ${service}.` : 'No field names the service, so set one.';
    return `Records in the last hour: ${hits.total.value}. ${services}`;
  },
};
