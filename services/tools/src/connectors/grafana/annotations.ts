import { labelValue } from '@inquest/catalogue';
import type { Change, Labels } from '@inquest/contracts';

export interface Annotation {
  time: number;
  text: string;
  tags: string[];
}

/** The first pattern that matches a word gives the kind of change. */
const KINDS: [kind: string, word: RegExp][] = [
  ['rollback', /^(roll-?back|revert(ed)?)$/i],
  ['deploy', /^(deploy(s|ed|ing|ments?)?|released?|rollout|upgraded?)$/i],
  ['config', /^(config(uration)?|(feature-?)?flag)$/i],
  ['migration', /^migration$/i],
  ['restart', /^restart(ed)?$/i],
  ['scale', /^scal(e|ed|ing)$/i],
];
const ENVIRONMENT = /^(prod|production|live|staging|stage|dev|development|test|qa|uat|sandbox|preview)$/i;
const PRODUCTION = /^(prod|production|live)$/i;
const MAX_DESCRIPTION = 500;

const kindOf = (word: string): string | undefined => KINDS.find(([, pattern]) => pattern.test(word))?.[0];
const environmentOf = (labels: Labels): string | undefined => labels.environment ?? labels.env;
const placeOf = (environment: string): string =>
  PRODUCTION.test(environment) ? 'production' : environment.toLowerCase();

/**
 * Whether an annotation is about another place than the alert. An alert with no environment counts as production,
 * unless its cluster or namespace says otherwise.
 */
function isElsewhere(tagged: Labels, environment: string | undefined, alert: Labels): boolean {
  const differs = (['cluster', 'namespace'] as const).some((meaning) => {
    const ours = labelValue(meaning, alert);
    return ours !== undefined && (labelValue(meaning, tagged) ?? ours) !== ours;
  });
  if (differs || !environment) return differs;
  const words = [labelValue('cluster', alert), labelValue('namespace', alert)].flatMap(
    (name) => name?.split(/[-_.]/) ?? [],
  );
  const ours = environmentOf(alert) ?? words.find((word) => ENVIRONMENT.test(word));
  return ours ? placeOf(ours) !== placeOf(environment) : ENVIRONMENT.test(environment) && !PRODUCTION.test(environment);
}

/**
 * People also annotate what they observe, and such a note is always close in time to the incident. So an annotation
 * counts as a change only if a tag or its first word says so, and its tags identify one service.
 */
export function changeOf({ time, text, tags }: Annotation, alert: Labels): Change | undefined {
  const pairs = tags.map((tag) => /^([\w.]+)\s*[:=]\s*(.+)$/.exec(tag)?.slice(1));
  const tagged = Object.fromEntries(pairs.filter((pair) => pair !== undefined)) as Labels;
  const plain = tags.filter((_tag, index) => !pairs[index]);
  const [firstWord = ''] = text.trim().split(/[\s:]/);
  const kind = [tagged.kind ?? '', tagged.type ?? '', tagged.event ?? '', ...plain, firstWord]
    .map(kindOf)
    .find(Boolean);
  const others = plain.filter((tag) => !kindOf(tag) && !ENVIRONMENT.test(tag));
  const service = labelValue('service', tagged) ?? (others.length === 1 ? others[0] : undefined);
  const environment = environmentOf(tagged) ?? plain.find((tag) => ENVIRONMENT.test(tag));
  if (!kind || !service || isElsewhere(tagged, environment, alert)) return undefined;
  return { time: new Date(time).toISOString(), service, kind, description: text.trim().slice(0, MAX_DESCRIPTION) };
}
