import { type Conventions, POD_NAME, workloadOf } from '@inquest/catalogue';
import { escapeRegex } from '@inquest/quoting';
import { writeMatcher } from './narrow';
import { selector } from './selector';
import type { Expression, Matcher } from './syntax';

/** The query for one replica, rewritten for all the replicas of its service. A restart or a rollout replaces replicas. */
export function forAllReplicas(expression: Expression, conventions: Conventions): string {
  const pods = conventions.namesOf('pod');
  const owners = [...pods, ...conventions.namesOf('service'), 'job'];
  const ofReplica = ['instance', 'id', 'uid', 'name', ...conventions.namesOf('node')];
  const widen = (matcher: Matcher): Matcher[] => {
    const { label, operator, value } = matcher;
    if (operator !== '=') return [matcher];
    if (pods.includes(label))
      return [{ label, operator: '=~', value: `${escapeRegex(workloadOf(value))}(?:${POD_NAME})?` }];
    return ofReplica.includes(label) ? [] : [matcher];
  };
  const edits = expression.selectorNodes().flatMap((node) => {
    const { metric, matchers } = expression.selectorOf(node);
    // With no label that names the service, the replica's address is all that tells it from other services.
    if (!matchers.some(({ label, operator }) => operator === '=' && owners.includes(label))) return [];
    return [{ from: node.from, to: node.to, text: selector(metric || [], matchers.flatMap(widen).map(writeMatcher)) }];
  });
  return expression.edited(edits);
}
