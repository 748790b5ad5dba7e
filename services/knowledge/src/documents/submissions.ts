import { createHash } from 'node:crypto';
import {
  DOCUMENT_EXTENSIONS,
  formatOfName,
  InquestError,
  MAX_DOCUMENT_BYTES,
  type DocumentFormat,
  type Input,
} from '@inquest/contracts';

/** A document as it was sent, before anything has read it. */
export interface Submission {
  name: string;
  format: DocumentFormat;
  source: Buffer;
  sha256: string;
}

export interface Stored {
  id: string;
  name: string;
  type: string;
  status: string;
  synced: boolean;
  sha256: string;
}

export type Placement = { outcome: 'added' } | { outcome: 'updated' | 'unchanged'; id: string };

const MAX_NAME_LENGTH = 500;

export function submission(name: string, format: DocumentFormat, source: Buffer): Submission {
  if (!name || name.length > MAX_NAME_LENGTH || /\p{Cc}/u.test(name))
    throw new InquestError(
      'INVALID_INPUT',
      `A document's name needs 1 to ${MAX_NAME_LENGTH} characters, and no control characters.`,
    );
  if (source.length > MAX_DOCUMENT_BYTES)
    throw new InquestError('TOO_LARGE', `${name} is over the limit of 20 MB for a document. Split it.`);
  return { name, format, source, sha256: createHash('sha256').update(source).digest('hex') };
}

export function submissionsOf({ name, content, files }: Input<'addDocuments'>): Submission[] {
  if (content !== undefined && name && !files.length) {
    const format = formatOfName(name);
    return [submission(name, format === 'html' || format === 'text' ? format : 'markdown', Buffer.from(content))];
  }
  if (content !== undefined || !files.length)
    throw new InquestError('INVALID_INPUT', 'Send either a name and content, or files.');
  return files.map((file) => {
    const format = formatOfName(file.name);
    if (!format) {
      const known = Object.values(DOCUMENT_EXTENSIONS).flat().join(', ');
      throw new InquestError('INVALID_INPUT', `Inquest cannot read ${file.name}. It reads files that end in ${known}.`);
    }
    const given = files.length === 1 ? name : undefined;
    return submission(given ?? file.name.trim(), format, Buffer.from(file.base64, 'base64'));
  });
}

/** Names are not unique, since many runbooks are called README.md. Nothing is overwritten unless `mode` asks for it. */
export function place(
  sent: Submission,
  stored: Stored[],
  { mode, type }: Pick<Input<'addDocuments'>, 'mode' | 'type'>,
): Placement {
  const namesakes = stored.filter(({ name, synced }) => name === sent.name && (mode !== 'sync' || synced));
  const same = namesakes.find(({ sha256 }) => sha256 === sent.sha256);
  if (same) return { id: same.id, outcome: same.type === type && same.status !== 'failed' ? 'unchanged' : 'updated' };
  if (mode === 'add' || !namesakes.length) return { outcome: 'added' };
  if (namesakes.length === 1) return { id: namesakes[0]!.id, outcome: 'updated' };
  throw new InquestError(
    'CONFLICT',
    `${namesakes.length} documents are called ${sent.name}. Edit the one that you mean.`,
  );
}
