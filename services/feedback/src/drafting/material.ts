import { withoutCitations } from '@inquest/client';
import type { Trace } from '@inquest/contracts';
import { redact } from '@inquest/redaction';

export interface Exchange {
  reason: string;
  comment: string | null;
  question: string;
  reply: string;
  trace: Trace;
}

/** What a model is shown of one thumbs-down. It never holds a tool's result. */
export interface Material {
  reason: string;
  comment: string;
  question: string;
  reply: string;
  trace: string;
}

const QUESTION_LENGTH = 1000;
const REPLY_LENGTH = 2000;
const WORD = /(?:\b[a-z]:(?=\\))?[\w./\\~*$-]+/gi;
const SENSITIVE_FILE = /(^|[/\\])\.env([.\w-]*)$|\.(env|pem|key|p12|pfx)$|id_(rsa|ecdsa|ed25519)/i;
const SENSITIVE_NAME = /token|secret/i;
/** In a sentence such as "the token expired", these are ordinary words and not paths. */
const ORDINARY_WORD = /^(token|secret)s?$/i;

function sanitize(text: string, prose: boolean): string {
  return redact(text).replace(WORD, (word) => {
    const name = word.replace(/\.+$/, '');
    const sensitive = SENSITIVE_FILE.test(name) || (SENSITIVE_NAME.test(name) && !(prose && ORDINARY_WORD.test(name)));
    return sensitive ? `[sensitive]${word.slice(name.length)}` : word;
  });
}

const firstCharacters = (text: string, length: number): string => [...text].slice(0, length).join('');

/** Text is cut only after it is sanitized, because half a key may not be recognised as a secret. */
export function materialOf({ reason, comment, question, reply, trace }: Exchange): Material {
  const calls = trace.steps.map(({ round, kind, tool, connectionName, target, status, durationMs }) => {
    const name = kind === 'model' ? 'model' : [connectionName, tool].filter(Boolean).join('.');
    return [
      `round ${round}`,
      redact(name),
      target && sanitize(target, false),
      status,
      durationMs !== null && `${Math.round(durationMs)} ms`,
    ]
      .filter(Boolean)
      .join(' | ');
  });
  return {
    reason,
    comment: sanitize(comment ?? '', true),
    question: firstCharacters(sanitize(question, true), QUESTION_LENGTH),
    reply: firstCharacters(sanitize(withoutCitations(reply), true), REPLY_LENGTH),
    trace: calls.join('\n'),
  };
}
