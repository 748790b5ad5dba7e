import type { AlertRule } from '../page/rule';
import type { Matcher } from '../promql/syntax';
import { leadingReads } from '../promql/terms';
import type { Failure } from './signal-queries';

const STATUS_LABEL = /(^|[_.])(status|code|outcome|result|classification)$/i;
const SUCCESSES = ['200', '2xx', '0', 'OK', 'ok', 'success', 'SUCCESS'];

function picksFailures({ label, operator, value }: Matcher): boolean {
  if (!STATUS_LABEL.test(label) || !value) return false;
  const namesSuccess = operator.endsWith('~')
    ? /^\W*(2|\[[12]-?\d+\]|0\b|ok\b|success)|\|(2|0\b|ok\b)/i.test(value)
    : SUCCESSES.includes(value);
  return operator.startsWith('!') === namesSuccess;
}

/** What the alert's own rule counts as a failed request, such as a 429 or a gRPC code. */
export function failureIn(rule: AlertRule | null): Failure | undefined {
  for (const { metric, matchers } of rule?.expanded ? leadingReads(rule.expanded) : []) {
    const matcher = matchers.find(picksFailures);
    if (matcher && /_(total|count)$/.test(metric)) return { metric, matcher };
  }
  return undefined;
}
