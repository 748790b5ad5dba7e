// These patterns describe how loggers format a line. The exported ones also run in log stores, so they keep to RE2's
// syntax.

const SHORT_LEVELS: Record<string, string> = {
  i: 'info',
  inf: 'info',
  w: 'warn',
  wrn: 'warn',
  e: 'error',
  err: 'error',
  fail: 'error',
  f: 'fatal',
  ftl: 'fatal',
  dbg: 'debug',
  dbug: 'debug',
  trce: 'trace',
  vrb: 'trace',
};

/** The leftmost match is the line's level. Each alternative has one capture group. */
const LEVEL_IN_TEXT = new RegExp(
  [
    // klog and glog
    /^([IWEF])\d{4} \d\d:/,
    // .NET's console logger, perhaps after a time
    /^[\d\s:.,TZ+/[\]-]*(trce|dbug|info|warn|fail|crit): /,
    // Serilog
    /\d (VRB|DBG|INF|WRN|ERR|FTL)\]/,
    /\b(?:level|lvl|severity)"?(?:=|": ?)"?([a-zA-Z]+)/,
    // nginx, zap and others
    /[[\t](debug|info|notice|warn|warning|error|crit|emerg|fatal)[\]\t]/,
    /\b(DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|CRITICAL|SEVERE)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
/** A level comes near the start of a line. */
const LEVEL_WITHIN = 200;

/** The level that a line's own text states, in lower case. */
export function levelIn(text: string): string | undefined {
  const level = LEVEL_IN_TEXT.exec(text.slice(0, LEVEL_WITHIN))?.slice(1).find(Boolean)?.toLowerCase();
  return level && (Object.hasOwn(SHORT_LEVELS, level) ? SHORT_LEVELS[level] : level);
}

export const isErrorLevel = (level: string): boolean => /^(err|fatal|crit|severe|panic|emerg|alert)/i.test(level);

/** These match errors and warnings whose level is abbreviated, such as klog's `E0102` or Serilog's `WRN`. */
export const TERSE_ERROR = String.raw`^[EF]\d{4} |(^|\s)(fail|crit): |\d (ERR|FTL)\]`;
export const TERSE_WARNING = String.raw`^W\d{4} |\d WRN\]`;

/** Matches lines that clearly state a level below warning, whatever words follow. */
export const STATED_BELOW_WARNING = [
  String.raw`^I\d{4} `,
  String.raw`^[\d\s:.,TZ+/\[\]-]*(INFO|DEBUG|INF|DBG|info|debug|dbug|trce)\b`,
  String.raw`^\{([^{]*,)?\s*"(level|lvl|severity)": ?"(info|debug|INFO|DEBUG)"`,
  String.raw`^((time|ts|t)=\S+ )?(level|lvl)=(info|debug|INFO|DEBUG)\b`,
].join('|');

const NO_ERRORS =
  /\b(?:error|exception)s?(?:_?count)?"?[=:] ?(?:0(?![\w.])|null|nil|false|""|<nil>|\[\])|\b(?:0|no) errors?\b/gi;

/** Removes the words that say that there was no error, such as `errors=0`. */
export const withoutDenials = (text: string): string => text.replace(NO_ERRORS, '');

const FRAME = /^\s*(at \S.*[(:]|\.\.\. \d+ (more|common frames)|File ".*", line \d+)/;
const PYTHON_FRAME = /^\s*File "/;
/** Python prints the code of a frame beneath it, further indented. */
const PYTHON_CODE = /^ {4}/;

export const isStackFrame = (line: string): boolean => FRAME.test(line);

/**
 * Keeps only the messages of a stack trace. With `keepInnermost`, it also keeps the frame that threw each exception.
 */
export function withoutFrames(text: string, keepInnermost = false): string {
  if (!text.includes('\n')) return text;
  const kept: string[] = [];
  let frame: string | undefined;
  for (const line of text.split('\n')) {
    const isInPython = frame !== undefined && PYTHON_FRAME.test(frame);
    if (isStackFrame(line)) {
      // Python lists the innermost frame last. Other languages list it first.
      if (frame === undefined || PYTHON_FRAME.test(line)) frame = line;
    } else if (!(isInPython && PYTHON_CODE.test(line))) {
      if (frame && keepInnermost) kept.push(frame);
      kept.push(line);
      frame = undefined;
    }
  }
  return [...kept, ...(frame && keepInnermost ? [frame] : [])].join('\n');
}

/** Leaves out the middle of a long text, since the reason for an error often comes last. */
export function abridge(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor((length - 3) / 2);
  // Neither part keeps half of a surrogate pair.
  const head = text.slice(0, half).replace(/[\ud800-\udbff]$/, '');
  const tail = text.slice(-half).replace(/^[\udc00-\udfff]/, '');
  return `${head} … ${tail}`;
}
