import { abridge, levelIn, withoutDenials, withoutFrames } from '@inquest/catalogue';
import { redact } from '@inquest/redaction';

/** The useful fields of a log record. All others are dropped before anything is stored. */
export interface LogLine {
  time: number;
  message: string;
  level?: string;
  service?: string;
  host?: string;
  event?: string;
  latency?: string;
  exception?: string;
  requestId?: string;
  pod?: string;
  namespace?: string;
  traceId?: string;
}

/**
 * The names that common shippers and loggers give each field, in order of preference, in lower case and without
 * punctuation.
 */
const NAMES = {
  time: ['time', 'timestamp', 'ts', 'datetime', 'date'],
  message: ['message', 'msg', 'body', 'bodytext', 'log', 'content', 'line', 'text'],
  level: ['level', 'loglevel', 'severitytext', 'severity', 'levelname', 'lvl'],
  service: [
    'service',
    'servicename',
    'resourceservicename',
    'resourceattributesservicename',
    'app',
    'application',
    'kuberneteslabelsapp',
    'kubernetescontainername',
    'containername',
    'container',
  ],
  host: ['host', 'hostname', 'nodename', 'kuberneteshost', 'resourceattributeshostname', 'source'],
  event: ['event', 'eventaction', 'eventname', 'action'],
  latency: ['latency', 'latencyms', 'durationms', 'duration', 'elapsed', 'elapsedms', 'responsetime', 'requesttime'],
  exception: [
    'exception',
    'exceptionmessage',
    'attributesexceptionmessage',
    'errormessage',
    'errmessage',
    'error',
    'err',
    'stacktrace',
    'excinfo',
  ],
  requestId: ['requestid', 'reqid', 'httprequestid', 'xrequestid', 'correlationid'],
  pod: ['pod', 'podname', 'kubernetespodname', 'k8spodname', 'resourceattributesk8spodname'],
  namespace: [
    'namespace',
    'kubernetesnamespace',
    'kubernetesnamespacename',
    'k8snamespacename',
    'resourceattributesk8snamespacename',
  ],
  traceId: ['traceid'],
} satisfies Record<keyof LogLine, string[]>;

/** pino and bunyan write levels as 10 to 60. */
const NUMBERED_LEVELS: Record<string, string> = {
  10: 'trace',
  20: 'debug',
  30: 'info',
  40: 'warn',
  50: 'error',
  60: 'fatal',
};
const ALARMING = /error|exception|fatal|panic|critical|fail/i;
const MAX_DEPTH = 4;
const MAX_FIELD = 1000;
/** Only the start and the end of a longer field are read. */
const MAX_READ = 40_000;

type Fields = Partial<Record<keyof LogLine, string>>;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function flatten(value: unknown, prefix: string, depth: number, into: Map<string, string>): Map<string, string> {
  if (typeof value === 'string' || typeof value === 'number') {
    if (value !== '') into.set(prefix, String(value));
  } else if (value && typeof value === 'object' && depth < MAX_DEPTH) {
    for (const [key, item] of Object.entries(value))
      flatten(item, prefix + key.toLowerCase().replace(/[^a-z0-9]/g, ''), depth + 1, into);
  }
  return into;
}

/** Reads a date, or a count since the epoch in any unit from seconds to nanoseconds, as milliseconds. */
function toMilliseconds(text = ''): number {
  if (!/^\d+(?:\.\d+)?$/.test(text)) return Date.parse(text);
  let time = Number(text) * 1000;
  while (time > 1e13) time /= 1000;
  return Math.floor(time);
}

/**
 * Keeps both ends of a long text, and a stack trace's messages. It redacts first, because half of a secret would not be
 * recognised.
 */
function shorten(text: string): string {
  if (text.length <= MAX_FIELD) return text;
  return abridge(redact(abridge(withoutFrames(text, true), MAX_READ)), MAX_FIELD);
}

/**
 * Finds a record's level. The level that it states wins over Loki's guess. A record that says it had no errors counts
 * as info.
 */
function levelOf(fields: Map<string, string>, { level, exception }: Fields, message: string): string | undefined {
  const isKnown = (name: string | undefined): boolean => Boolean(name) && name !== 'unknown';
  const stated = [level, levelIn(message)].find(isKnown);
  if (stated) return NUMBERED_LEVELS[stated] ?? stated.toLowerCase();
  const rest = withoutDenials(message);
  const hadNone = rest !== message || ['errors', 'errorcount'].some((name) => fields.get(name) === '0');
  if (hadNone && !exception && !ALARMING.test(rest)) return 'info';
  return [fields.get('detectedlevel')].find(isKnown)?.toLowerCase();
}

/**
 * Reads a log record, or returns null if it has no time or no message. The fields in `known`, from the log store, take
 * precedence.
 */
export function toLogLine(record: unknown, known: Partial<LogLine> = {}): LogLine | null {
  const fields = flatten(record, '', 0, new Map());
  // Shippers wrap a program's own JSON in a string.
  const wrapper = NAMES.message.find((name) => fields.get(name)?.startsWith('{'));
  const wrapped = wrapper && fields.get(wrapper);
  const inner = wrapped && parseJson(wrapped);
  if (wrapper && inner) {
    const own = flatten(inner, '', 0, new Map());
    if (NAMES.message.some((name) => own.has(name))) fields.delete(wrapper);
    for (const [name, value] of own) fields.set(name, value);
  }
  const found = Object.entries(NAMES).flatMap(([field, names]) => {
    for (const name of names) {
      const value = fields.get(name);
      if (value === undefined) continue;
      const unit = field === 'latency' && name.endsWith('ms') ? ' ms' : '';
      return [[field, shorten(value) + unit]];
    }
    return [];
  });
  const read = Object.fromEntries(found) as Fields;
  const time = known.time ?? toMilliseconds(read.time);
  const message = read.message ?? read.exception ?? read.event;
  if (!message || !(time > 0 && time < 1e13)) return null;
  return { ...read, ...known, time, message, level: levelOf(fields, read, message) };
}
