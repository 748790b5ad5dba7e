import { isPlaceholder, SECRET_NAME } from './names';
import { isProse, looksLikeSecret, type Candidate } from './prose';
import type { Span } from './spans';

// Every pattern starts at a fixed word, and either is bounded or consumes what it scans, so the cost is linear.
// None has a bare `+` or `*`: it has a count, or it is a `run`.

interface Rule {
  /** The source of a case-insensitive pattern. The rule is skipped for a text that does not match it. */
  hint: string;
  /** Group 1 stays. Group 2 is the secret, with its quotes. */
  pattern: RegExp;
  isHarmless?: (candidate: Candidate) => boolean;
}

const raw = String.raw;

let pieces = 0;
const piece = (characters: string): string => raw`(?=(?<piece${++pieces}>${characters}{1,65536}))\k<piece${pieces}>`;
/**
 * Matches one or more of a character class, in pieces and without backtracking. Once a process has compiled many
 * patterns, V8 stops optimising them. A plain `+` then saves a backtrack point for each character, and overflows on
 * megabytes.
 */
const run = (characters: string): string => `(?:${piece(characters)})+`;
/** Each level of JSON inside JSON doubles the backslashes. */
const ESCAPES = raw`\\{1,64}`;
const UNESCAPED = raw`[^"\\\n]`;
const GAP = raw`[ \t]{1,1000}`;
/** The first form is a JSON string inside another JSON string. */
const QUOTED = raw`${ESCAPES}"(?:${piece(UNESCAPED)}|\\{3}"|${ESCAPES}[^"\\\n]){0,8192}(?:${ESCAPES}")?|"(?:${piece(UNESCAPED)}|\\.){0,8192}"?|'(?:${run(raw`[^'\n]`)})?'?`;
const TICK = '`';
/** Chinese has no spaces, so its punctuation ends a value. */
const ENDS_VALUE = raw`\s"'${TICK}\\&;,，。；、！？（）`;
const BARE = raw`(?!</)[^${ENDS_VALUE}{[=~](?:${run(`[^${ENDS_VALUE}]`)}|[&;,](?![\s"']|[\w .-]{1,40}[=:]|$)){0,100}`;
const VALUE = raw`${QUOTED}|${TICK}[!-_a-~]{1,512}${TICK}|\[REDACTED\]|<[\w .-]{1,60}>(?![\w<])|${BARE}`;
const QUOTE = raw`(?:\\{0,7}["'])?`;
/** A name may be quoted, in brackets or bold, and its colon may be inside the bold. */
const ASSIGN = raw`${QUOTE}[\]*_${TICK}]{0,3}[ \t]{0,32}(?:=>|:=|[=:：])(?:[*_]{1,2}(?=[ \t])|\*\*(?!\*))?[ \t]{0,32}`;
/** What a language prints before a string: `b'…'`, `["…"]`, `Some("…")`, `string(8) "…"`. */
const WRAPPER = raw`(?:\[|[bur]|(?:Some|Secret\w{0,10}|String|Optional)\(|\s{0,20}string\(\d{1,5}\) )(?=\\{0,64}["'])|!!\w{1,10} `;
/** What follows a colon in Chinese is an instruction, such as whom to ask. */
const NO_CHINESE = raw`(?!(?<=[:：][*_ \t]{0,34})[*_“「]{0,2}[\u4e00-\u9fff])`;
/** A word with no quotation mark, backslash, comma or semicolon in it. */
const UNQUOTED_WORD = raw`[!#-&(-+\--:<-[\]-_a-~]{8,512}`;
const WORD = raw`(?:\\{0,7}["']|${TICK})${UNQUOTED_WORD}(?=[\\"'${TICK}])|${UNQUOTED_WORD}`;

const rule = (hint: string, kept: string, secret: string, flags = 'gi', isHarmless?: Rule['isHarmless']): Rule => ({
  hint,
  pattern: new RegExp(`(${kept})(${secret})`, flags),
  ...(isHarmless && { isHarmless }),
});

/** The prefix and the rest of each kind of key whose issuer made it recognisable. */
const ISSUED: [string, string][] = [
  ['A[KS]IA', raw`[A-Z0-9]{16}\b`],
  ['AKID|LTAI', '[A-Za-z0-9]{12,16384}'],
  ['AIza', raw`[\w-]{35}`],
  [
    'gh[pousr]_|github_pat_|glsa_|glc_|npm_|hf_|whsec_|[sr]k_live_|[sr]k_test_',
    raw`(?=[a-z_]{0,40}[A-Z0-9])\w{20,16384}`,
  ],
  [
    raw`glpat-|glrt-|xox[abeprs]-|xapp-|hv[sb]\.|ya29\.|inq_|sha256~|dckr_pat_|dop_v1_|shpat_|ATATT|pypi-AgE|AGE-SECRET-KEY-`,
    raw`[\w-]{16,16384}`,
  ],
  [raw`SG\.`, raw`[\w-]{16,64}\.[\w-]{16,64}`],
  // Capitals, or one long run, tell a key from the pod of a service whose name starts with `sk-`.
  ['sk-', raw`(?=[\w-]{0,60}[A-Z]|[a-z0-9]{20})[\w-]{20,16384}`],
  ['eyJ', raw`[\w-]{8,16384}\.[\w-]{8,16384}\.(?:${run(raw`[\w-]`)})?`],
];

const isPlainWord = ({ value }: Candidate): boolean => !looksLikeSecret(value);

/** The option by which each command takes a password, or the words before it. */
const COMMANDS: [command: string, before: string][] = [
  ['(?:mysql|mariadb)[a-z-]{0,10}', '-p'],
  ['(?:redis|valkey)-cli', `-a${GAP}`],
  ['sshpass|(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?', `-p${GAP}`],
  ['sqlcmd|ipmitool|mosquitto_[ps]ub', `-P${GAP}`],
  ['ldap(?:search|add|modify|delete|whoami)', `-w${GAP}`],
  ['rabbitmqctl', raw`(?:add_user|change_password|authenticate_user) \S{1,100}${GAP}`],
  ['htpasswd', raw`-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} \S{1,200} \S{1,100} `],
  ['openssl', '-pass(?:in|out)? pass:'],
];

const RULES: Rule[] = [
  rule(
    'PRIVATE KEY',
    '',
    raw`-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:${run(`[^"'-]`)}|-(?!----)){0,1000}(?:-----END [A-Z0-9 ]{1,50}-----)?`,
    'g',
  ),
  // Digits and then a path are a port, and an @ after them belongs to the path.
  rule('@', raw`://[^\s:/"'[]{0,128}:(?!\d{1,5}[/?#,])`, raw`(?:[^\s"'/]{1,512}|[^\s"'@]{1,128})(?=@[\w[])`),
  rule('jdbc:oracle|sqlplus', raw`(?:jdbc:oracle:\w{1,10}:|sqlplus (?:-\w{1,10} )?)\w{1,64}/`, raw`[^\s@]{1,128}(?=@)`),
  rule('@', '://', raw`[\w-]{20,512}(?=@)`),
  rule(raw`@tcp\(`, raw`\w:`, raw`[^\s:]{1,128}(?=@tcp\()`),
  rule(
    'hook(?:s|b2)?/|/services/T|telegram',
    raw`hooks\.slack\.com/services/|/bot/v2/hook/|discord\.com/api/webhooks/|office\.com/webhookb2/|api\.telegram\.org/bot`,
    raw`[\w/@:-]{16,16384}`,
  ),
  rule('(?:sig|sign|signature|key)=', '[?&](?:sig|sign|key|[a-z-]{0,10}signature)=', raw`[\w%+/=.-]{16,16384}`),
  rule(
    'authorization',
    raw`authorization${ASSIGN}${NO_CHINESE}(?:${WRAPPER}|[[${TICK}](?!REDACTED))?${QUOTE}(?:(?:bearer|basic|token|apikey|negotiate|splunk|geniekey)${GAP})?`,
    raw`\[REDACTED\]|(?:digest|aws4-|tc3-)${run(raw`[^\n"'\\]`)}|<[\w .-]{1,60}>|${run(raw`[^\s"'${TICK}\\,\]]`)}`,
    'gi',
    isProse,
  ),
  rule('cookie', raw`cookie${ASSIGN}\[?${QUOTE}`, raw`[\w.-]{1,100}=${run(raw`[^\n"'\\]`)}`),
  rule('bearer ', raw`\bbearer${GAP}`, raw`(?=[a-z]{0,40}[\d_.-]\w|[a-z]{20})[\w.~+/=-]{8,16384}`),
  // A block of YAML: the lines that are indented like its first.
  rule(
    SECRET_NAME,
    raw`(?:${SECRET_NAME})${QUOTE}: {1,8}[|>][+-]?\r?\n {1,100}(?! )`,
    raw`(?<=\n(?<indent> {1,100}))${piece(raw`[^\r\n]`)}(?:\r?\n\k<indent>${piece(raw`[^\r\n]`)}){0,1000}`,
  ),
  rule(
    raw`${SECRET_NAME}|\bpass[="'\\]`,
    raw`(?:${SECRET_NAME}|\bpass(?=${QUOTE}=|\\{0,7}["']:))${ASSIGN}(?![*_]{1,2}[ \t\u4e00-\u9fff])${NO_CHINESE}(?:${WRAPPER})?`,
    VALUE,
    'gi',
    isProse,
  ),
  // As Go prints a header. Brackets before a parenthesis are a link.
  rule(SECRET_NAME, raw`(?:${SECRET_NAME})${ASSIGN}\[`, raw`[!#-&(-Z^-z|~]{1,2048}(?=\](?!\())`),
  // The credentials in Docker's config.json.
  rule('auth', raw`"auth${QUOTE}: ?${QUOTE}`, raw`[A-Za-z\d+/]{12,4096}={0,2}(?=\\{0,7}")`, 'g', isPlainWord),
  // A name and its value as two arguments or attributes, or a setter's argument.
  rule(
    SECRET_NAME,
    raw`(?:${SECRET_NAME})(?:\\{0,7}["'], ?|\(|, ?<<)(?=\\{0,7}["'])`,
    raw`(?:${QUOTED})(?= ?\)|>>)`,
    'gi',
    isPlainWord,
  ),
  // When no `=` or `:` joins the name to the value, as in .netrc or a sentence, only the look of the value can decide.
  rule(
    SECRET_NAME,
    raw`(?:${SECRET_NAME})(?:[ \t]{1,32}(?:(?:for|of) [\w -]{1,40}? (?=is))?(?:(?:is|was|to|is now|[-–—]|\([\w -]{1,30}\)):? )?|[*_]{0,2}[:：][*_]{0,2}\r?\n\s{0,40}|[:：]?[\u4e00-\u9fff]{0,6}[是为][:：]? ?)`,
    WORD,
    'gi',
    isPlainWord,
  ),
  rule(
    'vault login|auth |(?:root|admin) ?/',
    raw`\b(?:vault login |AUTH (?:[a-z]{1,20} )?|(?:root|admin)${TICK}? / )`,
    WORD,
    'g',
    isPlainWord,
  ),
  rule('-stdin', raw`\becho (?:-n )?(?=[^\n|]{1,600}\|[^\n|]{0,200}password-stdin)`, VALUE, 'g'),
  rule('requirepass|masterauth', raw`\b(?:requirepass|masterauth)${GAP}(?![\u4e00-\u9fff])`, VALUE, 'g', isProse),
  // A variable in a pod's or a task's definition, in JSON or YAML.
  rule(
    SECRET_NAME,
    raw`(?:${SECRET_NAME})${QUOTE},?\s{1,40}value${ASSIGN}|(?:${SECRET_NAME})${QUOTE},\s{0,40}${QUOTE}value${ASSIGN}`,
    VALUE,
  ),
  // A list of [name, value] pairs, in JSON.
  rule(
    raw`\[\s{0,40}\[`,
    raw`[[,]\s{0,40}\[\s{0,40}${QUOTE}[\w.-]{0,60}(?:${SECRET_NAME}|authorization|cookie)${QUOTE},\s{0,40}`,
    raw`(?:${QUOTED})(?=\s{0,40}\])`,
  ),
  rule(SECRET_NAME, raw`<[\w:-]{0,40}(?:${SECRET_NAME})>(?:<!\[CDATA\[)?`, raw`[^<\n]{1,512}?(?=</|\]\]>)`),
  rule('--[a-z]', raw`--(?!no-)[a-z-]{0,30}(?:${SECRET_NAME}|pass)${GAP}(?![-\u4e00-\u9fff])`, VALUE, 'gi', isProse),
  rule('identified |password', raw`(?:identified (?:with \w{1,40} )?by|password) (?=')`, QUOTED),
  ...COMMANDS.map(([command, before]) =>
    rule(command, raw`\b(?:${command}) (?:[^\n|;]{0,200}? )??${before}`, VALUE, 'g'),
  ),
  rule(
    'curl |etcdctl ',
    raw`(?:curl|etcdctl) (?:[^\n|;]{0,300}? )?(?:-u ?|--user[ =])${QUOTE}[^\s:"']{0,128}:`,
    run(raw`[^\s"'\\]`),
    'g',
  ),
  rule(
    ISSUED.map(([prefix]) => prefix).join('|'),
    raw`(?<![\w-])`,
    ISSUED.map(([prefix, rest]) => `(?:${prefix})${rest}`).join('|'),
    'g',
  ),
];

/** A text with none of these is left as it is. */
export const HINTS = [...new Set(RULES.map(({ hint }) => hint))];
const RULES_BY_HINT = HINTS.map((hint) => ({
  hint: new RegExp(hint, 'i'),
  rules: RULES.filter((each) => each.hint === hint),
}));

/** How much of the text after a value is read to tell whether a sentence goes on. */
const LOOK_AHEAD = 80;
/** A harmless value up to this length is searched again, for secrets inside it. */
const LONGEST_HARMLESS = 200;

/** Finds the secret part of a value: what is inside its quotes, or what comes before a Chinese sentence continues. */
function secretPart(kept: string, value: string): Span {
  const quote = /^(?:\\{0,64}["']|`)/.exec(value)?.[0] ?? '';
  const closed = quote && value.length > quote.length && value.endsWith(quote);
  const chinese = !quote && /[:：][*_ \t]*$/.test(kept) ? value.search(/[\u4e00-\u9fff]{2}/) : -1;
  return { start: quote.length, end: chinese > 0 ? chinese : value.length - (closed ? quote.length : 0) };
}

function findByRule({ pattern, isHarmless }: Rule, text: string, found: Span[]): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, kept = '', whole = ''] = match;
    const at = match.index + kept.length;
    const { start, end } = secretPart(kept, whole);
    const value = whole.slice(start, end);
    const after = text.slice(at + end, at + end + LOOK_AHEAD);
    const short = value.length <= LONGEST_HARMLESS;
    if (isPlaceholder(value) || (short && isHarmless?.({ kept, quote: whole.slice(0, start), value, after }))) {
      if (kept && short) pattern.lastIndex = at;
    } else found.push({ start: at + start, end: at + end });
  }
}

/** Finds the positions of the secrets in a text, in no particular order. */
export function findByRules(text: string): Span[] {
  const found: Span[] = [];
  for (const { hint, rules } of RULES_BY_HINT) {
    if (hint.test(text)) for (const each of rules) findByRule(each, text, found);
  }
  return found;
}
