import type { Cause } from '../causes/cause';
import type { Fact } from '../causes/fact';
import type { AnyInput } from '../telemetry';
import { textOf } from '../words/phrase';
import { explainTerms, type TermsSummary } from './alert-terms';
import { certificate } from './certificate';
import { consumerLag } from './consumer-lag';
import { crashLoop } from './crash-loop';
import { disk } from './disk';
import { errorBudget } from './error-budget';
import type { StateInput } from './state-input';
import { deadNode } from './node';
import type { AlertContext } from '../alert-context';
import { replicaLag } from './replica-lag';
import { targetDown } from './target-down';
import { say } from './words/disk';
import { FAULT_NAMES } from '../fault-names';

/** What one source knows of the alert itself. */
export interface SourcedAlertContext {
  page: AlertContext;
  source: number;
  terms: TermsSummary;
}

/**
 * The first of these that the data confirms explains the alert. A dead node comes before everything that it could have
 * caused.
 */
const SITUATIONS = [certificate, disk, deadNode, crashLoop, targetDown, consumerLag, replicaLag, errorBudget];
const FILLING = textOf(say('disk.title'));

function sizeOf({ terms, situations }: AlertContext): number {
  const readings = Object.values(situations).flatMap((roles) => Object.values(roles));
  return [...terms.map(({ series }) => series), ...readings].filter((series) => series.length).length;
}

/** Of several sources, the one that evaluated the alert comes first, and then the one that knows most. */
export function alertContextsOf({ telemetry, noticedAt }: AnyInput): SourcedAlertContext[] {
  return telemetry
    .flatMap(({ page }, source) => (page ? [{ page, source, terms: explainTerms(page, noticedAt) }] : []))
    .sort(
      (a, b) => Number(b.terms.facts.length > 0) - Number(a.terms.facts.length > 0) || sizeOf(b.page) - sizeOf(a.page),
    );
}

/**
 * The checks that read more about the state that an alert measures than a survey does: a disk's rate, a crash loop's
 * rollout. They give a cause like any other check, or only facts about the symptom. See docs/how-it-works.md.
 */
export function stateCauses(
  pages: SourcedAlertContext[],
  given: Pick<StateInput, 'input' | 'entities' | 'measures' | 'located'>,
): { causes: Cause[]; facts: Fact[] } {
  const { input, entities } = given;
  for (const judge of SITUATIONS) {
    for (const { page, source, terms } of pages) {
      const found = judge({ ...given, page, onset: terms.onset, at: terms.at ?? input.until ?? Infinity });
      if (!found) continue;
      const { cause, ruledOut: victims, edges, alone } = found;
      const { name, labels, kind } = found.entity;
      const facts = found.facts.map((fact) => ({ source, entity: found.entity, ...fact }));
      if (!cause) return { causes: [], facts };
      const entity = entities.named(name).length ? entities.get(name, labels, kind) : found.entity;
      const general = { en: FAULT_NAMES.en[cause.fault], zh: FAULT_NAMES.zh[cause.fault] };
      const title = textOf(cause.title ?? (cause.fault === 'capacity' ? FILLING : general));
      const judged = { ...cause, reason: textOf(cause.reason), title, entity, labels, facts, victims, edges, alone };
      return { causes: [{ ...judged, felt: ['slow', 'failing'], timing: 1, measured: true }], facts: [] };
    }
  }
  return { causes: [], facts: [] };
}
