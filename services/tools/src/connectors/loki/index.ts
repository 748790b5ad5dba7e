import { z } from 'zod';
import { groupBy } from '@inquest/analysis';
import { LABEL_NAMES, STATED_BELOW_WARNING } from '@inquest/catalogue';
import { EgressError } from '@inquest/egress';
import { searchResult } from '../../logs/summary';
import { surveyLogs, type LogFilter, type LogStore } from '../../logs/survey';
import { tool, type Connector, type ToolContext, type ToolResult } from '../../tool/connector';
import { digestOf } from '../../tool/series-digest';
import { tenantHeader } from '../grafana/explore';
import { escapeRegex, quote } from '@inquest/quoting';
import { clusterOf, namespaceOf } from '../../tool/scope';
import { windowOf } from '../../tool/window';
import {
  countLines,
  labelNames,
  linesIn,
  provenanceOf,
  queryRange,
  serviceLabelOf,
  settings,
  type Answer,
  type Settings,
} from './api';

/** A tenth of the 5,000 that Loki allows by default. */
const LINES = 500;
const MAX_SERIES_SHOWN = 50;
/** These may be labels or structured metadata. */
const STATED_LEVELS = ['severity_text', 'level'];
/** Loki 3.1 and later add `detected_level` by themselves. */
const LEVEL_LABELS = ['detected_level', ...STATED_LEVELS];
const LEVELS_BELOW_WARNING = ['info', 'information', 'debug', 'trace', 'notice'];
const NO_SERVICE_LABEL = 'No label names the service. Set the service label on the connection.';

/**
 * Builds two queries: one for lines that have one of the words and state no lower level, and one for the other lines
 * whose level label matches, as with OTLP. A single query would have to run a parser or a template on every line.
 */
function queriesOf({ services, words, levels, marks }: LogFilter, label: string, matchers: string[]): string[] {
  const anyOf = (terms: string[]): string => quote(`(?i)(${terms.join('|')})`);
  const streams = `{${[...matchers, `${label}=~${quote(services.map(escapeRegex).join('|') || '.+')}`].join(', ')}}`;
  const levelled = LEVEL_LABELS.map((name) => `${name}=~${anyOf(levels)}`).join(' or ');
  // The `i` flag applies only within its group, so the marks stay case-sensitive.
  const worded = quote([...marks, `(?i:${words.join('|')})`].join('|'));
  const notBelowWarning = STATED_LEVELS.map((name) => `| ${name}!~${anyOf(LEVELS_BELOW_WARNING)}`).join(' ');
  return [
    `${streams} |~ ${worded} !~ ${quote(STATED_BELOW_WARNING)} ${notBelowWarning}`,
    `${streams} !~ ${worded} | ${levelled}`,
  ];
}

function storeOf(context: ToolContext<Settings>, label: string, matchers: string[]): LogStore {
  const askEach = <Reply>(filter: LogFilter, ask: (query: string) => Promise<Reply>): Promise<Reply[]> =>
    Promise.all(queriesOf(filter, label, matchers).map(ask));
  return {
    provenance: (filter, range) => provenanceOf(context, queriesOf(filter, label, matchers), range),
    async fetch(filter, range) {
      const answers = await askEach(filter, (query) =>
        queryRange(context, query, range, { limit: LINES, direction: 'forward' }),
      );
      const parts = answers.map((answer) => linesIn(answer, { serviceLabel: label }));
      return { lines: parts.flatMap(({ lines }) => lines), whole: parts.every(({ returned }) => returned < LINES) };
    },
    async count(filter, range) {
      const counts = await askEach(filter, (query) => countLines(context, query, range));
      return counts.reduce((sum, count) => sum + count);
    },
    async histogram(filter, { from, to }, step) {
      const answers = await askEach(filter, (query) =>
        queryRange(
          context,
          `sum by (${label}) (count_over_time(${query} [${step / 1000}s]))`,
          { from: from + step, to },
          { step: step / 1000 },
        ),
      );
      const series = answers.flatMap((answer) => (answer.resultType === 'matrix' ? answer.result : []));
      return [...groupBy(series, ({ metric }) => metric[label] ?? '')].map(([service, own]) => ({
        service,
        buckets: own.flatMap(({ values }) =>
          values.map(([seconds, count]): [number, number] => [seconds * 1000, Number(count)]),
        ),
      }));
    },
  };
}

function streamMatchersOf({ subject, settings }: ToolContext<Settings>, names: string[]): string[] {
  const matcher = (value: string | undefined, ...labels: string[]): string[] => {
    const label = labels.find((name) => names.includes(name));
    return label && value ? [`${label}=${quote(value)}`] : [];
  };
  return [
    ...(settings.selector ? [settings.selector.slice(1, -1)] : []),
    ...matcher(clusterOf(subject), ...LABEL_NAMES.cluster),
    ...matcher(namespaceOf(subject), ...LABEL_NAMES.namespace),
  ];
}

const survey = tool({
  description: 'Counts error lines by service, before and after the onset, and gives examples.',
  arguments: z.object({}),
  stages: ['opening', 'closer'],
  async run(_args, context: ToolContext<Settings>) {
    const { subject } = context;
    const window = windowOf(subject);
    const names = await labelNames(context, window);
    if (!names.length)
      return { status: 'empty', note: 'Loki has no logs of this time.', from: window.from, to: window.to };
    const label = serviceLabelOf(context.settings, names);
    if (!label) throw new Error(NO_SERVICE_LABEL);
    const store = storeOf(context, label, streamMatchersOf(context, names));
    return surveyLogs(store, subject).catch((error: unknown) => {
      // Past its `max_query_series`, 500 by default, Loki still gives lines and a total.
      if (!(error instanceof EgressError && /maximum (?:number )?of series/.test(error.reply?.body ?? ''))) throw error;
      return surveyLogs({ ...store, histogram: undefined }, subject);
    });
  },
});

function seriesResult({ result }: Extract<Answer, { resultType: 'matrix' }>): ToolResult {
  if (!result.length) return { status: 'empty', note: 'No series matched.' };
  const rows = result.slice(0, MAX_SERIES_SHOWN).map(({ metric, values }) => {
    const numbers = values.map(([, value]) => Number(value));
    const labels = Object.entries(metric).map(([name, value]) => `${name}=${quote(value)}`);
    return `{${labels.join(', ')}}: first ${numbers[0]}, highest ${Math.max(...numbers)}, last ${numbers.at(-1)}`;
  });
  return {
    status: 'ok',
    excerpt: [`Series: ${result.length}.`, ...rows].join('\n'),
    series: digestOf(
      result.map(({ metric, values }) => ({ labels: metric, values: values.map(([, value]) => Number(value)) })),
    ),
    truncated: result.length > rows.length,
  };
}

const queryLogs = tool({
  description:
    'Runs LogQL over the time being diagnosed. Gives ten of the newest lines and the true count, or a summary of each series.',
  arguments: z.object({ query: z.string().min(1).max(5000) }),
  async run({ query }, context: ToolContext<Settings>) {
    const window = windowOf(context.subject);
    const provenance = provenanceOf(context, [query], window);
    const answer = await queryRange(context, query, window, { limit: LINES, direction: 'backward' });
    if (answer.resultType === 'matrix') return { ...provenance, ...seriesResult(answer) };
    const { lines, returned } = linesIn(answer, context.settings);
    // Loki refuses to count when a parser fails on any line.
    const count = returned < LINES ? returned : await countLines(context, query, window).catch(() => null);
    return { ...provenance, ...searchResult(lines, { count: count ?? returned, exact: count !== null }) };
  },
});

export const loki: Connector<Settings> = {
  settings,
  headers: tenantHeader,
  tools: { survey_logs: survey, query_logs: queryLogs },
  async test(context) {
    const names = await labelNames(context, { from: Date.now() - 3_600_000, to: Date.now() });
    if (!names.length) return 'Loki answered, but has no logs from the last hour. Check the tenant.';
    const label = serviceLabelOf(context.settings, names);
    if (!label || !names.includes(label)) throw new Error(`${NO_SERVICE_LABEL} Loki has: ${names.join(', ')}.`);
    return `Loki answered. Services are told apart by the label ${label}.`;
  },
};
