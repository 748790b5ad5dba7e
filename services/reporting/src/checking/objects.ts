import { escapeRegex } from '@inquest/quoting';
import { wordsOf, type Exhibit } from './case-file';

/** The kinds of Kubernetes object, as people and kubectl write them. */
const KINDS = {
  ConfigMap: 'config ?maps?',
  Secret: 'secrets?',
  PersistentVolumeClaim: 'persistent ?volume ?claims?|pvcs?|volume claims?',
  StorageClass: 'storage ?class(?:es)?',
  NetworkPolicy: 'network ?polic(?:y|ies)|网络策略',
  ResourceQuota: '(?:resource ?)?quotas?',
  LimitRange: 'limit ?ranges?',
  ServiceAccount: 'service ?accounts?',
  HorizontalPodAutoscaler: 'horizontal ?pod ?autoscalers?|hpas?',
  PodDisruptionBudget: '(?:pod ?)?disruption ?budgets?|pdbs?',
  Ingress: 'ingress(?:es)?',
  StatefulSet: 'stateful ?sets?',
  DaemonSet: 'daemon ?sets?',
  CronJob: 'cron ?jobs?',
  Deployment: 'deployments?',
  Pod: 'pods?',
  Node: 'nodes?|节点',
  Namespace: 'namespaces?|命名空间',
  container: 'containers?|容器',
};
type Kind = keyof typeof KINDS;

/** These words have other uses, and evidence often names such an object without saying what kind it is. */
const EVERYDAY: Kind[] = ['Deployment', 'Pod', 'Node', 'Namespace', 'container'];
/** Matches a name that could be an ordinary word, because it has no hyphen, dot or digit. */
const PLAIN_NAME = /^[a-z]+$/;
const NAME = '[a-z](?:[a-z\\d.-]*[a-z\\d])?';
const QUOTES = '[`"\'“”「」]?';
/** A plain word after a kind is its name only where a name would stand: at the end, or before a verb or a preposition. */
const AFTER_A_NAME =
  /^(?:\s*(?:[,.;:，。]|$)|\s+(?:is|was|has|had|does|did|cannot|in|for|which|that|\w+(?:ed|s))\b|\s*\p{Script=Han})/u;
const NOT_A_NAME =
  /^(?:is|was|are|were|has|had|have|does|did|that|which|it|and|or|named|called|itself|there|not|also|still|now|object|objects|resource|keys?|values?|data|limits?|rules?|controller|volume|usage|traffic|[a-z]+(?:ed|ing|ly)|exists?|blocks?|allows?|[a-z]+-(?:level|wide|side|facing|running|based|created|deployed|looping|killed|end))$/;

interface Named {
  kind: Kind;
  name: string;
}

const kindPattern = (kind: Kind): string => `(?<![\\w-])(?:${KINDS[kind]})(?![\\w-])`;
const wholeName = (name: string): string => `(?<![\\w-])${escapeRegex(name)}(?![\\w-])`;
const ALL_KINDS = Object.keys(KINDS) as Kind[];
const isKind = (word: string): boolean => ALL_KINDS.some((kind) => new RegExp(`^(?:${KINDS[kind]})$`).test(word));

/** "ConfigMap app-settings", "deployment/cart-api" and "the db-password Secret". */
function objectsIn(claim: string): Named[] {
  const text = claim.toLowerCase();
  return ALL_KINDS.flatMap((kind) => {
    const after = new RegExp(
      `${kindPattern(kind)}(?: named| called)?[ /]?(${QUOTES})(?:${NAME}/)?(${NAME})${QUOTES}`,
      'g',
    );
    const before = new RegExp(`(?<![\\w./-])(${NAME})${QUOTES} ${kindPattern(kind)}`, 'g');
    const following = [...text.matchAll(after)].flatMap(({ 0: whole, 1: quote, 2: name = '', index }) => {
      const standsAlone = !EVERYDAY.includes(kind) && AFTER_A_NAME.test(text.slice(index + whole.length));
      return quote || !PLAIN_NAME.test(name) || standsAlone ? [name] : [];
    });
    // In "node worker-1 pods", the name belongs to the kind before it.
    const leading = [...text.matchAll(before)].flatMap(({ 1: name = '', index }) =>
      PLAIN_NAME.test(name) || isKind(text.slice(0, index).trim().split(' ').at(-1) ?? '') ? [] : [name],
    );
    return [...following, ...leading]
      .filter((name) => !NOT_A_NAME.test(name) && !isKind(name))
      .map((name) => ({ kind, name }));
  });
}

function shows({ kind, name }: Named, source: string): boolean {
  const has = (pattern: string): boolean => new RegExp(pattern, 'i').test(source);
  const isCalled = (one: Kind): boolean => has(`${kindPattern(one)}[ /=:]+${QUOTES}(?:${NAME}/)?${wholeName(name)}`);
  if (isCalled(kind)) return true;
  // "The cart-api pods" are those of the workload, whatever their own names.
  const ofWorkload = kind === 'Pod' || kind === 'container';
  if (!has(wholeName(name)) && !(ofWorkload && has(`(?<![\\w-])${escapeRegex(name)}-`))) return false;
  const rivals = ALL_KINDS.filter((other) =>
    ofWorkload ? !/Set$|Deployment|CronJob|Pod|container/.test(other) : other !== 'container',
  );
  return !rivals.some(isCalled) && (EVERYDAY.includes(kind) || has(kindPattern(kind)));
}

/** Finds the Kubernetes objects that a claim names, and that no evidence shows with that name and kind. */
export function unshownObjects(claim: string, exhibits: Exhibit[]): string[] {
  // A query says what its result is about, as `kubectl describe pods cart-0` does.
  const sources = exhibits.map((exhibit) => `${wordsOf(exhibit)}\n${exhibit.query ?? ''}`);
  const objects = objectsIn(claim);
  const unnamed = ALL_KINDS.filter((kind) => {
    const pattern = new RegExp(kindPattern(kind), 'i');
    const isMentioned = !EVERYDAY.includes(kind) && pattern.test(claim) && !objects.some((each) => each.kind === kind);
    return isMentioned && !sources.some((source) => pattern.test(source));
  });
  const wrong = objects.filter((object) => !sources.some((source) => shows(object, source)));
  return [...wrong.map(({ kind, name }) => `${kind} ${name}`), ...unnamed];
}
