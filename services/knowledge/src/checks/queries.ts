import { parser as logql } from '@grafana/lezer-logql';
import type { LRParser } from '@lezer/lr';
import { parser as promql } from '@prometheus-io/lezer-promql';
import type { Labels, RunbookCheck } from '@inquest/contracts';
import { escapeRegex, quote } from '@inquest/quoting';
import { nameIn, PLACEHOLDER, valueFor } from './placeholders';

export type QueryLanguage = 'promql' | 'logql';

const LANGUAGES = {
  promql: { parser: promql, selector: 'VectorSelector', connectionKind: 'prometheus', tool: 'query_range' },
  logql: { parser: logql, selector: 'Selector', connectionKind: 'loki', tool: 'query_logs' },
} satisfies Record<QueryLanguage, { parser: LRParser; selector: string; connectionKind: string; tool: string }>;

const STRING = /([=!]~|\|~)?(\s{0,20})("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`)/g;
const DASHBOARD_INTERVAL = /\[\$\{?(__)?(rate_interval|interval|range|auto)\}?(?=[\]:])/g;
/** A selector with one of these labels already has its target, which may be a neighbour of the alerting service. */
const CHOOSES_TARGET = /[{,]\s*(job|service|service_name|app|namespace|pod|instance|node)\s*(=~?)/;
/** On the alerts of these exporters, `service` and `instance` name the exporter itself. */
const EXPORTER = /exporter|kube-state-metrics|kubelet/;

const withoutStrings = (query: string): string =>
  query.replace(STRING, (_all, operator = '', space: string) => `${operator}${space}""`);

function parses(language: QueryLanguage, query: string): boolean {
  let valid = true;
  LANGUAGES[language].parser.parse(query).iterate({ enter: ({ type }) => void (valid &&= !type.isError) });
  return valid;
}

/** Values go only into strings, escaped, so that no label can change what a query does. */
function fill(query: string, labels: Labels): { text: string; complete: boolean } {
  let complete = true;
  const text = query
    .replace(DASHBOARD_INTERVAL, '[5m')
    .replace(STRING, (all, operator: string | undefined, space: string, literal: string, at: number, whole: string) => {
      // After these operators, `<name>` and `{{.name}}` are LogQL's own syntax and not placeholders.
      if (/(pattern|regexp|_format( +\w+ *=)?|\|>)$/.test(whole.slice(Math.max(0, at - 60), at))) return all;
      const mark = literal.charAt(0);
      const filled = literal.replace(PLACEHOLDER, (...match: [string, ...string[]]) => {
        const value = valueFor(nameIn(match), labels);
        const meant = value && operator ? escapeRegex(value) : value;
        if (meant && mark === '`' && !meant.includes('`')) return meant;
        if (meant && mark !== '`')
          return quote(meant)
            .slice(1, -1)
            .replaceAll("'", mark === '"' ? "'" : "\\'");
        // `${1}` is a group of `label_replace`.
        complete &&= /^\d+$/.test(nameIn(match));
        return match[0];
      });
      return `${operator ?? ''}${space}${filled}`;
    });
  return { text, complete };
}

/** The labels that say where an alert is: its namespace and the narrowest thing in it. */
function placeOf(labels: Labels): string[] {
  const own = (label: string): boolean => Boolean(labels[label]) && !EXPORTER.test(labels[label] ?? '');
  const narrowest =
    ['pod', 'node', 'service'].find(own) ?? (/kube-state/.test(labels.job ?? '') ? undefined : 'instance');
  return narrowest === 'instance' ? [narrowest] : ['namespace', ...(narrowest ? [narrowest] : [])];
}

/** Each added matcher also accepts series without its label, so scoping never empties a metric that is labelled otherwise. */
function scoped(language: QueryLanguage, query: string, labels: Labels): string {
  const { parser, selector } = LANGUAGES[language];
  const selectors: { from: number; to: number }[] = [];
  parser
    .parse(query)
    .iterate({ enter: ({ name, from, to }) => void (name === selector && selectors.push({ from, to })) });
  const bare = withoutStrings(query);
  // A query that groups by a label is there to compare its values.
  const open = (label: string): boolean => Boolean(labels[label]) && !new RegExp(`\\b${label}\\b`).test(bare);
  const place = CHOOSES_TARGET.test(bare) ? [] : placeOf(labels);
  const matchers = ['cluster', ...place]
    .filter(open)
    .map((label) => `${label}=~${quote(`${escapeRegex(labels[label] ?? '')}|`)}`)
    .join(', ');
  if (!matchers) return query;
  return selectors.reduceRight((text, { from, to }) => {
    const own = text.slice(from, to);
    const start = own.endsWith('}') ? own.slice(0, -1).trimEnd() : `${own}{`;
    return `${text.slice(0, from)}${start}${/[{,]$/.test(start) ? '' : ', '}${matchers}}${text.slice(to)}`;
  }, query);
}

/** Null if the text is not a valid query. One with a placeholder that the alert cannot fill is left for a person. */
export function queryCheck(language: QueryLanguage, written: string, labels: Labels): RunbookCheck | null {
  const { text, complete } = fill(written, labels);
  if (!parses(language, text)) return null;
  if (!complete) return { language, text, call: null };
  const query = scoped(language, text, labels);
  const { connectionKind, tool } = LANGUAGES[language];
  return {
    language,
    text: query,
    call: parses(language, query) ? { connectionKind, tool, arguments: { query } } : null,
  };
}
