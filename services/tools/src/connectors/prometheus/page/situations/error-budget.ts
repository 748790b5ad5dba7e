import { FAILED_STATUS, ROUTE_LABELS, STATUS_LABELS } from '@inquest/catalogue';
import { writeMatcher } from '../../promql/narrow';
import { aggregate, matches } from '../../promql/selector';
import type { Matcher } from '../../promql/syntax';
import { about, rateOfAny, type Recipe } from './clues';

const BAD = /^\W*(5|\[45\])|error|fail|unavailable|internal|unknown/i;
const GOOD = /^\W*(2|\[23\]|ok\b|success)/i;
const FAILED_REQUESTS = /^(?=.*(request|http|rpc)).*(error|fail).*_total$/;
const COUNTER = /_(total|count)$/;
const USUAL = ['http_server_request_duration_seconds_count', 'http_requests_total'];

const isStatus = ({ label, value }: Matcher): boolean =>
  STATUS_LABELS.includes(label) && (BAD.test(value) || GOOD.test(value));
const picksFailures = ({ operator, value }: Matcher): boolean => (operator[0] === '=' ? BAD : GOOD).test(value);

export const errorBudget: Recipe<'errorBudget'> = {
  kind: 'errorBudget',
  reads: ({ metric, matchers }) => FAILED_REQUESTS.test(metric) || (COUNTER.test(metric) && matchers.some(isStatus)),
  hint: /budget|burn|error.?(rate|ratio)|5xx/i,
  pointers: /^(service|job|app)$/,
  queries(clues) {
    const { source, read, grid } = clues;
    const { conventions } = source;
    const status = read?.matchers.find(isStatus);
    const statusLabel = status?.label ?? conventions.present(STATUS_LABELS)[0];

    const identity = conventions.placeLabels();
    const written = (read?.matchers ?? []).filter((matcher) => matcher !== status).map(writeMatcher);
    const all = [...about(clues, ...identity), ...written];
    const by = [...identity, ...conventions.present(ROUTE_LABELS)];
    if (read && !status) {
      return {
        failures: aggregate('sum', [...by, ...conventions.present(STATUS_LABELS)], rateOfAny([read.metric], all, grid)),
      };
    }
    if (!statusLabel) return {};
    // An objective may be written as the share of good requests.
    const failing = status && picksFailures(status) ? writeMatcher(status) : matches(statusLabel, FAILED_STATUS);
    const metrics = read ? [read.metric] : USUAL;
    // The alert counts requests, so a metric that is not named as a counter is a native histogram.
    const counted = (query: string): string =>
      read && !COUNTER.test(read.metric) ? `histogram_count(${query})` : query;
    return {
      failures: counted(aggregate('sum', [...by, statusLabel], rateOfAny(metrics, [...all, failing], grid))),
      requests: counted(aggregate('sum', by, rateOfAny(metrics, all, grid))),
    };
  },
};
