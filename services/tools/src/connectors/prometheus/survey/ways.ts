import { hostOf, POD_NAME, subjectOf, WORKLOAD_LABELS, workloadOf } from '@inquest/catalogue';
import type { Labels, Subject } from '@inquest/contracts';
import { escapeRegex } from '@inquest/quoting';
import { labelName, matches } from '../promql/selector';
import type { Source } from '../source';
import type { Among } from './batches';

/** One way in which a series may name a service or a machine. */
export interface Way extends Among {
  /** Only the pod's name tells whose the series are. */
  isByPod: boolean;
  /** The matchers for the series that fit this way and no earlier one. */
  only: string[];
}

interface Naming {
  label: string;
  /** The label's value, for a pattern of names. */
  pattern(names: string): string;
  nameIn(labels: Labels): string | undefined;
  isByPod?: boolean;
}

const plainly = (label: string): Naming => ({ label, pattern: (names) => names, nameIn: (labels) => labels[label] });

function waysOf(namings: Naming[], names: string[]): Way[] {
  const excluded: string[] = [];
  return namings.map(({ label, pattern, nameIn, isByPod = false }, index) => {
    const matcher = (some: string[]): string => matches(label, pattern(some.map(escapeRegex).join('|')));
    const only = [matcher(names), ...excluded];
    excluded.push(matcher(names).replace(`${labelName(label)}=~`, () => `${labelName(label)}!~`));
    const isTaken = (labels: Labels): boolean =>
      namings.slice(0, index).some((earlier) => names.includes(earlier.nameIn(labels) ?? ''));
    return { names, matcher, owns: (name, labels) => nameIn(labels) === name, isTaken, isByPod, only };
  });
}

function ownNamings({ conventions }: Source): Naming[] {
  return [
    ...conventions.namesOf('service').map(plainly),
    // A service that pushes has its namespace before its name.
    ...conventions.present(['job']).map((label): Naming => ({
      label,
      pattern: (names) => `(?:[^/]+/)?(?:${names})`,
      nameIn: ({ job }) => job?.replace(/^[^/]+\//, ''),
    })),
    ...conventions.namesOf('pod').map((label): Naming => ({
      label,
      pattern: (names) => `(?:${names})(?:${POD_NAME})`,
      nameIn: (labels) => labels.workload ?? workloadOf(labels[label] ?? ''),
      isByPod: true,
    })),
  ];
}

/** The ways in which the series of these services may name them. */
export const waysToName = (source: Source, services: string[]): Way[] => waysOf(ownNamings(source), services);

/** The same, and those in which a mesh, a service graph or kube-state-metrics speaks of them. */
export function waysToMention(source: Source, services: string[]): Way[] {
  const { conventions } = source;
  const others = [...conventions.namesOf('server'), ...conventions.present(WORKLOAD_LABELS)];
  return waysOf([...ownNamings(source), ...others.map(plainly)], services);
}

export function waysToNameMachines({ conventions }: Source, machines: string[]): Way[] {
  const byAddress = conventions.present(['instance']).map((label): Naming => ({
    label,
    pattern: (names) => `(?:${names})(?::[0-9]+)?`,
    nameIn: ({ instance = '' }) => hostOf(instance),
  }));
  return waysOf([...conventions.namesOf('node').map(plainly), ...byAddress], machines);
}

/** An empty name takes in the series that have no namespace. */
export function wayToNameNamespaces({ conventions }: Source, namespaces: string[]): Way | undefined {
  const labels = conventions.namesOf('namespace');
  const label = labels.includes('namespace') ? 'namespace' : labels[0];
  return label ? waysOf([{ ...plainly(label), nameIn: (all) => all[label] ?? '' }], namespaces)[0] : undefined;
}

export const waysToNameTargets = ({ conventions }: Source, instances: string[]): Way[] =>
  waysOf(conventions.present(['instance']).map(plainly), instances);

/** The service that some labels are of, as the engine names it. */
export function serviceIn({ conventions }: Source, labels: Labels): string | undefined {
  const { service, workload, pod, job } = conventions.translate(labels);
  return service ?? workload ?? (pod ? workloadOf(pod) : job);
}

/** An alert that names only an exporter is read under that name. */
export function alertingService({ conventions }: Source, { alert, service }: Subject): string[] {
  const { services, candidates } = subjectOf(conventions.translate(alert?.labels ?? {}));
  const name = service ?? services[0] ?? candidates[0];
  return name ? [name] : [];
}
