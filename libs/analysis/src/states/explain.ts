import type { Analysis, Entity, Finding, Suspect } from '@inquest/contracts';
import { MAX_RULED_OUT } from '../report/analysis';
import type { AnyInput } from '../telemetry';
import type { Entities } from '../topology/entities';
import { iso, sentences } from '../wording';
import { explainTerms } from './alert-terms';
import { certificate } from './certificate';
import { consumerLag } from './consumer-lag';
import { crashLoop } from './crash-loop';
import { disk } from './disk';
import { errorBudget } from './error-budget';
import { findingOf } from '../causes/fact';
import { entityOf, type Explanation } from './inquiry';
import { deadNode } from './node';
import type { Page } from './page';
import { replicaLag } from './replica-lag';
import { targetDown } from './target-down';

/** The first that the data bears out explains the page. A dead node comes before all that it could have caused. */
const SITUATIONS = [certificate, disk, deadNode, crashLoop, targetDown, consumerLag, replicaLag, errorBudget];
/** Beside a known cause, only a service that would have been a suspect in its own right is one. */
const WORTH_A_MENTION = 0.3;

const isSame = (a: Entity, b: Entity): boolean =>
  a.name === b.name &&
  ['cluster', 'namespace'].every(
    (label) => !a.labels[label] || !b.labels[label] || a.labels[label] === b.labels[label],
  );

function sizeOf({ terms, situations }: Page): number {
  const readings = Object.values(situations).flatMap((roles) => Object.values(roles));
  return [...terms.map(({ series }) => series), ...readings].filter((series) => series.length).length;
}

/** Adds what explains the symptom to the case of the suspect that the search for shifts has found. */
function supported(analysis: Analysis, findings: Finding[]): Analysis {
  const [top, ...rest] = analysis.suspects;
  if (!top || analysis.verdict !== 'root_cause') return analysis;
  const reason = sentences(top.reason, ...findings.map(({ text }) => text));
  const findingIds = [...top.findingIds, ...findings.map(({ id }) => id)];
  return { ...analysis, suspects: [{ ...top, reason, findingIds }, ...rest] };
}

/** Puts the cause first. The shifts that were found elsewhere share the confidence that it leaves. */
function overruled(analysis: Analysis, explanation: Explanation, findings: Finding[]): Analysis {
  const { entity, cause, alone, edges = [] } = explanation;
  const { onset, ...judgement } = cause!;
  const ids = findings.map(({ id }) => id);
  // A change is of interest even then, if the trouble has a beginning to set it against.
  const changes = onset === null ? [] : analysis.changes;
  const kept = alone ? { ...analysis, suspects: [], findings: [], changes, edges: [] } : analysis;
  const ranked = kept.suspects.find((suspect) => isSame(suspect, entity));
  const top: Suspect = {
    ...entity,
    ...judgement,
    path: ranked?.path ?? [entity.name],
    findingIds: [...ids, ...(ranked?.findingIds ?? [])],
  };
  const victims = (explanation.ruledOut ?? []).map((victim) => ({ ...victim, findingIds: ids }));
  const others = kept.suspects
    .filter(({ kind, confidence }) => kind === 'service' && confidence >= WORTH_A_MENTION)
    .filter((suspect) => ![entity, ...victims].some((known) => isSame(known, suspect)))
    .map((suspect) => ({ ...suspect, confidence: suspect.confidence * (1 - top.confidence) }));
  // Those were cleared in favour of the ranking's own first choice, which holds only if this is it.
  const cleared = ranked && ranked === analysis.suspects[0] ? analysis.ruledOut : [];
  return {
    ...kept,
    verdict: 'root_cause',
    onset: onset === null ? null : iso(onset),
    suspects: [top, ...others],
    ruledOut: [...victims, ...cleared].slice(0, MAX_RULED_OUT),
    edges: [
      ...kept.edges.filter((edge) => !edges.some(({ from, to }) => from === edge.from && to === edge.to)),
      ...edges,
    ],
  };
}

/** Explains the alert itself, and the state that it is about. See docs/alert-types.md. */
export function explainPage(input: AnyInput, shifts: Analysis, entities: Entities): Analysis {
  // Of several sources, the one that knows most is asked first.
  const pages = input.telemetry
    .flatMap(({ page }, source) => (page ? [{ page, source, terms: explainTerms(page, input.noticedAt) }] : []))
    .sort((a, b) => sizeOf(b.page) - sizeOf(a.page));
  const lead = pages.find(({ terms }) => terms.facts.length) ?? pages[0];
  if (!lead) return shifts;
  const judged = SITUATIONS.flatMap((judge) =>
    pages.flatMap(({ page, source, terms: { onset, at } }) => {
      const found = judge({ input, page, analysis: shifts, entities, onset, at: at ?? input.until ?? Infinity });
      return found ? [{ ...found, source }] : [];
    }),
  );
  const [explanation] = judged;

  const { labels } = lead.page;
  const entity =
    explanation?.entity ??
    entityOf('service', entities.serviceIn(labels) ?? labels.alertname ?? '', labels, 'namespace');
  const ofAlert = lead.terms.facts.map((fact, index) => findingOf(fact, `a${index + 1}`, entity, lead.source));
  const ofState =
    explanation?.facts.map((fact, index) => findingOf(fact, `s${index + 1}`, entity, explanation.source)) ?? [];
  const analysis = explanation?.cause ? overruled(shifts, explanation, ofState) : supported(shifts, ofState);
  return {
    ...analysis,
    findings: [...ofAlert, ...ofState, ...analysis.findings],
    ...(explanation?.alone && { gaps: input.telemetry[explanation.source]!.gaps ?? [] }),
  };
}
