import type { Change, Entity, Suspect } from '@inquest/contracts';
import { asChange, type ObservedChange } from '../changes/observed';
import { commitFacts } from '../changes/text';
import { compareText } from '../collections';
import type { Investigation } from '../investigate';
import { fits } from '../topology/places';
import { MINUTE } from '../window';
import type { Findings } from './findings';

/** A cluster always has something restarting, and that must not crowd the recorded changes out of a timeline. */
const MAX_OBSERVED = 6;
/** A deployment takes its time to roll out, and may be recorded only when it has. */
const BEFORE_ONSET = 30 * MINUTE;
const AFTER_ONSET = 2 * MINUTE;

const isSuspect = ({ kind, name, labels }: Entity, suspect: Suspect): boolean =>
  kind === suspect.kind && name === suspect.name && fits(labels, suspect.labels);

/**
 * Cites the suspect's last deployment before the onset. A release that is blamed also gets its commits, whichever
 * source saw it first.
 */
export function citeDeployment(
  suspect: Suspect,
  onset: number | null,
  { observations }: Investigation,
  findings: Findings,
): string[] {
  const time = onset ?? observations.trouble.latest;
  const release = observations.releases
    .filter(({ entity, change }) => change.commits && isSuspect(entity, suspect))
    .filter((one) => one.time >= time - BEFORE_ONSET && one.time <= time + AFTER_ONSET)
    .sort((a, b) => Number(a.time <= time) - Number(b.time <= time) || a.time - b.time)
    .at(-1);
  if (!release) return [];
  const facts = commitFacts(release, suspect.fault === 'release');
  return [findings.ofRelease(release), ...facts.map((fact) => findings.ofFact(fact, release.entity))].map(
    ({ id }) => id,
  );
}

/** The recorded changes, and of those that the metrics show the nearest to the trouble, each with a finding to cite. */
export function changesOf(
  { observations, observed }: Investigation,
  suspects: Suspect[],
  findings: Findings,
): Change[] {
  const { releases, own, entities, trouble } = observations;
  const isConcerned = ({ entity }: ObservedChange): boolean =>
    own.includes(entity) ||
    suspects.some((suspect) => isSuspect(entity, suspect) || suspect.path.includes(entity.name));
  const distance = ({ time }: ObservedChange): number => Math.abs(time - trouble.latest);
  const listed = observed
    .filter((one) => isConcerned(one) || one.kind === 'setting' || fits(one.entity.labels, entities.home))
    .sort(
      (a, b) =>
        Number(isConcerned(b)) - Number(isConcerned(a)) ||
        distance(a) - distance(b) ||
        compareText(a.fact.text.en, b.fact.text.en),
    )
    .slice(0, MAX_OBSERVED);
  for (const { fact, entity } of listed) findings.ofFact(fact, entity);
  return [...releases.map(({ change }) => change), ...listed.map(asChange)].sort(
    (a, b) => Date.parse(a.time) - Date.parse(b.time),
  );
}
