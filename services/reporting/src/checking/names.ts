import { wordsOf, type CaseFile, type Exhibit } from './case-file';

/**
 * Matches names that are not ordinary words, such as `cart-v2-5d57`, `http_requests_total`, `OrderService.get` and
 * `p99`.
 */
export const IDENTIFIER =
  /(?<!\w)(?![KMGT]iB\b|vCPU)(?:[A-Za-z][A-Za-z\d]*(?:(?:[_.#]|::?)[A-Za-z\d][\w-]*)+|[A-Za-z]+(?:-[A-Za-z]+)*-?\d[\w-]*|[a-z]+[A-Z]\w*|[A-Z][a-z]+[A-Z]\w*|\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?|\dxx)|(?<=\s)\/[A-Za-z][\w/.{}-]*[\w}]/g;
/** A plain word counts as a name if it is called a service, or is formed like a service's name. */
const CALLED_SERVICE =
  /\b[a-z][a-z-]{2,}(?:service|-svc|-api|-db|-worker|-proxy|-gateway|-cache)\b|\b[a-z][a-z-]+(?= (?:micro)?service\b| ?服务)/gi;
const NOT_A_NAME =
  /^(the|an?|this|that|its|each|one|same|other|another|any|no|which|of|in|on|to|for|from|and|with|downstream|upstream|calling|called|affected|alerting|whole|entire|backend|back-end|single|degraded|normal|microservice|utc|e\.g|i\.e|oomkill\w*)$/i;

export interface Mention {
  name: string;
  at: number;
  length: number;
}

const escape = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');

/** `ledgerservice` and `eu-ledger-svc` are both also "the ledger service". */
function spellings(name: string): string {
  const stem = /^(?:[a-z]{1,3}-)?(.{3,}?)[-_ ]?(?:service|svc)$/i.exec(name)?.[1];
  const loose = (text: string): string => escape(text).replace(/\\-|_/g, '[-_ ]');
  return [loose(name), ...(stem ? [`${loose(stem)} ?(?:service|服务)`] : [])].join('|');
}

const patternOf = (name: string): RegExp =>
  new RegExp(`(?<![\\w-])(?:${spellings(name)})(?![\\w]|-(?!side|to-|level|wide|specific|related)\\w)`, 'gi');

/** Both ends of a call, as a finding writes it. */
function callOf({ finding }: Exhibit): string[] {
  return /^(\S+) → ([^\s,]+?)[:,] /.exec(finding?.text.en ?? '')?.slice(1) ?? [];
}

export function knownNames({ evidence }: CaseFile): string[] {
  const names = evidence.flatMap((exhibit) => [exhibit.finding?.entity.name, exhibit.finding?.pod, ...callOf(exhibit)]);
  const labelled = evidence
    .filter(({ kind }) => kind === 'alert')
    .flatMap(({ excerpt }) =>
      [...excerpt.matchAll(/^(?:service|pod|node|instance)=(.+)$/gm)].map(([, value]) => value),
    );
  return [...new Set([...names, ...labelled].filter((name): name is string => Boolean(name)))].sort(
    (a, b) => b.length - a.length,
  );
}

/** Longer names are found first, so that `order-other` is not read as `order`. Returns the text with them blanked. */
export function mentionsIn(text: string, names: string[]): { mentions: Mention[]; rest: string } {
  const mentions: Mention[] = [];
  let rest = text;
  for (const name of names) {
    rest = rest.replace(patternOf(name), (match, at: number) => {
      mentions.push({ name, at, length: match.length });
      return '§'.repeat(match.length);
    });
  }
  return { mentions: mentions.sort((a, b) => a.at - b.at), rest };
}

export const isNamedIn = (name: string, exhibit: Exhibit, names: string[]): boolean =>
  mentionsIn(wordsOf(exhibit), [...names.filter((other) => other.length > name.length), name]).mentions.some(
    (mention) => mention.name === name,
  );

/** Words that are shaped like names, but that the source does not hold. */
export function unknownNames(text: string, source: string): string[] {
  const known = source.toLowerCase();
  const candidates = [...(text.match(IDENTIFIER) ?? []), ...(text.match(CALLED_SERVICE) ?? [])];
  return candidates.filter((word) => !NOT_A_NAME.test(word) && !known.includes(word.toLowerCase()));
}
