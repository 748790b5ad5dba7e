import { isErrorLevel, levelIn, withoutDenials, withoutFrames } from '@inquest/catalogue';
import { entryOf } from '../collections';
import type { LogRecord } from '../events/records';

type Level = 'error' | 'warning' | 'other';

/** The lines that one logging statement writes. */
export interface Template {
  /** Its words, with `<*>` for what varies. */
  words: string[];
  level: Level;
}

const VARIES = '<*>';
/** Only this many characters of a line are read. They identify the logging statement, and the rest is payload. */
const HEAD_LENGTH = 400;
const MAX_WORDS = 24;
/** Lines of one length and first word are one template if this share of their words agree, as in the Drain method. */
const SIMILARITY = 0.7;
/** Bounds on the work and the memory that text with no pattern can cost. */
const MAX_PER_BUCKET = 32;
const MAX_TEMPLATES = 1000;
const MAX_REMEMBERED = 5000;

const WORD = /[^\s"'=:,;()[\]{}<>|]+/g;
const ESCAPE = '\u001b';
const COLOUR = /\p{Cc}\[[\d;]*m/gu;
const DIGIT = /\d/;
/** `Class#53`, `file.go:53` or `Class.java:53`: a place in the code, which names the statement outright. */
const CODE_SITE = /[A-Za-z\]]#\d+\b|\.(?:go|java|kt|scala|py|rb|[cm]?js|ts|rs|cs|php|cc|cpp):\d+/;
const ERROR_TEXT = /\b(error|fatal|panic|traceback)\b|exception\b/i;
const SERVER_ERROR = /(?:status|code)\W{1,3}5\d\d\b|HTTP\/[\d.]+" 5\d\d /i;

function headOf(message: string): string {
  const head = withoutFrames(message).slice(0, HEAD_LENGTH);
  return head.includes(ESCAPE) ? head.replace(COLOUR, '') : head;
}

/** If a line states its level, that decides. Otherwise its words do. */
function levelOf(given: string | undefined, head: string): Level {
  const stated = given || levelIn(head);
  const isError = stated ? isErrorLevel(stated) : ERROR_TEXT.test(head) && ERROR_TEXT.test(withoutDenials(head));
  if (isError || SERVER_ERROR.test(head)) return 'error';
  return /\bwarn/i.test(stated ?? head) ? 'warning' : 'other';
}

export const isErrorLine = ({ level, message }: LogRecord): boolean => levelOf(level, headOf(message)) === 'error';

function wordsOf(head: string): string[] {
  return (head.match(WORD) ?? []).slice(0, MAX_WORDS).map((word) => (DIGIT.test(word) ? VARIES : word));
}

function siteOf(head: string): string | undefined {
  const match = CODE_SITE.exec(head);
  return match
    ? head.slice(head.lastIndexOf(' ', match.index) + 1, match.index + match[0].length).slice(-60)
    : undefined;
}

function similarity(template: string[], words: string[]): number {
  let same = 0;
  let fixed = 0;
  for (let index = 0; index < words.length; index++) {
    if (template[index] === VARIES && words[index] === VARIES) continue;
    fixed++;
    if (template[index] === words[index] || template[index] === VARIES) same++;
  }
  return fixed ? same / fixed : 1;
}

/** Sorts the lines of one service into templates. */
export class TemplateMiner {
  private readonly known = new Map<string, Template>();
  private readonly buckets = new Map<string, Template[]>();
  private readonly sites: Record<Level, Map<string, Template>> = {
    error: new Map(),
    warning: new Map(),
    other: new Map(),
  };
  private count = 0;

  templateOf(record: LogRecord): Template {
    const head = headOf(record.message);
    const level = levelOf(record.level, head);
    const site = siteOf(head);
    return (site && this.atSite(site, level)) || this.byWords(head, level);
  }

  private atSite(site: string, level: Level): Template | undefined {
    const sites = this.sites[level];
    if (!sites.has(site) && sites.size < MAX_TEMPLATES) sites.set(site, { words: [site], level });
    return sites.get(site);
  }

  private byWords(head: string, level: Level): Template {
    const words = wordsOf(head);
    const key = `${level} ${words.join(' ')}`;
    const template = this.known.get(key) ?? this.cluster(words, level);
    if (this.known.size < MAX_REMEMBERED) this.known.set(key, template);
    return template;
  }

  private cluster(words: string[], level: Level): Template {
    const key = `${level} ${words.length} ${words.find((word) => word !== VARIES)}`;
    const bucket = this.buckets.get(key) ?? [];
    const similar = bucket.find((template) => similarity(template.words, words) >= SIMILARITY);
    if (similar) {
      similar.words = similar.words.map((word, index) => (word === words[index] ? word : VARIES));
      return similar;
    }
    if (bucket.length >= MAX_PER_BUCKET || this.count >= MAX_TEMPLATES) {
      return entryOf(this.known, level, () => ({ words: [VARIES], level }));
    }
    const template = { words, level };
    this.buckets.set(key, [...bucket, template]);
    this.count++;
    return template;
  }
}

export function patternOf({ words }: Template): string {
  return words.filter((word, index) => word !== VARIES || words[index - 1] !== VARIES).join(' ');
}
