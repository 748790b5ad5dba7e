import type { Entity } from '@inquest/contracts';
import { best } from '../collections';
import type { AnalysisInput } from '../telemetry';
import { compareEntities, type Entities } from './entities';

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z0-9]+|[^\0-\x7f]/g) ?? [];

/** People say "checkout" for `checkout-service` or `checkoutservice`. */
export const shortName = (name: string): string =>
  wordsOf(name)
    .join(' ')
    .replace(/(?<=.) ?(service|svc)$/, '');

function namedIn(question: string, entities: Entities): Entity | undefined {
  const text = ` ${wordsOf(question).join(' ')} `;
  const matchLength = ({ name }: Entity): number =>
    [wordsOf(name).join(' '), shortName(name)].find((words) => text.includes(` ${words} `))?.length ?? 0;
  const named = best(entities.all.filter(matchLength).sort(compareEntities), matchLength);
  if (!named) return undefined;
  const mentions = ({ labels }: Entity): number =>
    Object.values(labels).filter((label) => text.includes(` ${wordsOf(label).join(' ')} `)).length;
  const placed = entities.named(named.name).filter(mentions).sort(compareEntities);
  return best(placed, mentions) ?? entities.get(named.name);
}

/** The service that shows the symptom: the one given, the alert's, or the one that the question names. */
export function subjectOf({ service, alert, query }: AnalysisInput, entities: Entities): Entity | undefined {
  const given = service ?? alert?.service;
  const name = entities.serviceIn({ ...alert?.labels, ...(given && { service: given }) });
  if (name && entities.named(name).length) return entities.peer(name, entities.home);
  return namedIn(name ?? query ?? '', entities);
}

export type Complaint = 'latency' | 'errors' | null;

export function complaintOf({ alert, query }: AnalysisInput): Complaint {
  const text = [alert?.name, alert?.labels.alertname, alert?.summary, alert?.annotations.summary, query].join(' ');
  const slow = /slow|latenc|duration|response.?time|慢|延迟/i.test(text);
  const failing = /error|fail|availab|5xx|错|失败/i.test(text);
  return slow === failing ? null : slow ? 'latency' : 'errors';
}
