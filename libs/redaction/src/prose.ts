import { isPlaceholder } from './names';

/** What stands after a secret's name, and may or may not be the secret. */
export interface Candidate {
  /** The name, and what joins it to the value. */
  kept: string;
  /** The quotation mark that opens the value, if it has one. */
  quote: string;
  value: string;
  after: string;
}

const wordsOf = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Words that open an instruction or a remark, and that nobody would take for a password. */
const OPENERS =
  wordsOf(`a an the this that these it its if when in on at to from for with without by via as and or is are was
  be can cannot could must should may will do does don't not never always only same one any each all you your we our they there
  please ask tell see check contact call page use get find look read run try enter type set reset change rotate renew copy paste
  open follow refer leave keep make create generate request verify ensure update retry wait provide kept held sent stored
  expired invalid incorrect wrong missing required optional empty unknown unset unchanged denied failed error permission
  authentication flag option argument parameter directive`);
/** These words follow a verb, and never a password. */
const OBJECTS = wordsOf('the a an your their its our this that it them us be not has have does must should cannot');
/** These words often follow a value in a log line, as in "password: x for user bob". */
const AFTER_VALUE = wordsOf('for from and on at in with is was user username host');

const PLAIN_WORD = /^[*_]{0,2}(?:[A-Z]?[a-z][a-z']{0,14}|[A-Z]{1,5})[*_]{0,2}[.:!?]?$/;
/** A file, a path in a vault, or a page that is reached with no credentials. */
const PLACE = /^(?:https?:\/\/[a-z\d.-]+|~|\.{1,2}|secret|kv)?(?:\/[a-z_.-][a-z\d_.-]{0,30}){2,12}\/?$/;
/** Code that reads the secret from somewhere else. */
const LOOKUP = /^(?:await|new|async|[a-z][\w.]{0,40}\(|[a-z.]{0,20}env(?:iron)?\[)$/i;
const KUBERNETES_NAME = /^[a-z][a-z\d]{0,15}(?:[-.][a-z\d]{1,15}){1,8}\.?$/;
const SECRET_OBJECT_WORDS = /\b(?:credentials|creds|tls|certs?|config|dockercfg|token-\w{5})\b/;

/** Whether a word looks like a password. It decides the cases where the context says little. */
export function looksLikeSecret(value: string): boolean {
  if (!/^[!-~]{8,512}$/.test(value) || !/\d/.test(value) || isPlaceholder(value)) return false;
  if (/^\W*(?:https?:\/\/|[a-z_.-]+[=/])|\]\(|^\[/i.test(value) || !/[a-z]/.test(value)) return false;
  return /[A-Z!@#%^]/.test(value) || /^[a-z\d]+\.?$/.test(value);
}

function opensSentence({ value, after }: Candidate): boolean {
  if (!PLAIN_WORD.test(value)) return false;
  const first = value.toLowerCase().replace(/[^a-z']/g, '');
  if (OPENERS.has(first)) return true;
  // An abbreviation, such as DBA, may open a Chinese sentence.
  if (/^[A-Z]+$/.test(value)) return /^ ?[\u4e00-\u9fff]/.test(after);
  const following = (/^(?:,? [A-Za-z'-]+(?![\w=:]))+/.exec(after)?.[0] ?? '').toLowerCase().match(/[a-z'-]+/g) ?? [];
  const [second] = following;
  if (!second) return false;
  if (OBJECTS.has(second) || /[a-z]{3}(?:ed|ing|ly)$/.test(first)) return true;
  return !AFTER_VALUE.has(second) && following.some((word) => OPENERS.has(word) || OBJECTS.has(word));
}

/** Whether what follows a secret's name is a sentence, or says where the secret is kept. */
export function isProse(candidate: Candidate): boolean {
  const { kept, quote, value } = candidate;
  if (PLACE.test(value) || (/^(?:OLD)?PWD=$/.test(kept) && value.startsWith('/'))) return true;
  if (!quote && LOOKUP.test(value)) return true;
  // A remark in brackets, such as MySQL's "(using password: YES)".
  if (!quote && /^[a-z]+\)[.,:;]?$/i.test(value) && isPlaceholder(value.replace(/\W/g, ''))) return true;
  // An equals sign or quotation marks mean that this is code or configuration, not a sentence.
  if (kept.includes('=') || /["']/.test(quote + kept)) return false;
  if (/^(?:--)?secret\W+$/i.test(kept) && KUBERNETES_NAME.test(value) && (quote || SECRET_OBJECT_WORDS.test(value)))
    return true;
  // Errors chain with colons, as in "invalid token: expired".
  if (/^(?:token|secret|credentials?|authorization): $/i.test(kept) && /^[A-Z]?[a-z]{1,13}[.:]?$/.test(value))
    return true;
  return !quote && opensSentence(candidate);
}
