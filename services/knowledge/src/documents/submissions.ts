import { createHash } from 'node:crypto';
import {
  DOCUMENT_EXTENSIONS,
  formatOfName,
  InquestError,
  isArchive,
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
  supersededBy: string | null;
}

export interface Placement {
  outcome: 'added' | 'updated' | 'unchanged';
  /** The id of the stored document. A new document has none. */
  id?: string;
  /** The earlier revisions that are deleted when the document is replaced. */
  removes?: string[];
}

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

export async function submissionsOf({
  name,
  content,
  files,
}: Input<'addDocuments'>): Promise<{ submissions: Submission[]; skipped: number }> {
  if (content !== undefined && name && !files.length) {
    const format = formatOfName(name);
    const written = submission(
      name,
      format === 'html' || format === 'text' ? format : 'markdown',
      Buffer.from(content),
    );
    return { submissions: [written], skipped: 0 };
  }
  if (content !== undefined || !files.length)
    throw new InquestError('INVALID_INPUT', 'Send either a name and content, or files.');
  const submissions = files
    .filter((file) => !isArchive(file.name))
    .map((file) => {
      const format = formatOfName(file.name);
      if (!format) {
        const known = [...Object.values(DOCUMENT_EXTENSIONS).flat(), '.zip'].join(', ');
        throw new InquestError(
          'INVALID_INPUT',
          `Inquest cannot read ${file.name}. It reads files that end in ${known}.`,
        );
      }
      const given = files.length === 1 ? name : undefined;
      return submission(given ?? file.name.trim(), format, Buffer.from(file.base64, 'base64'));
    });
  const archives = files.filter((file) => isArchive(file.name));
  if (!archives.length) return { submissions, skipped: 0 };
  const { documentsIn } = await import('./exports');
  const { documents, skipped } = await documentsIn(
    archives.map((file) => ({ name: file.name, bytes: Buffer.from(file.base64, 'base64') })),
  );
  return {
    submissions: [...submissions, ...documents.map((one) => submission(one.name, one.format, one.bytes))],
    skipped,
  };
}

/** Names are not unique, since many runbooks are called README.md. Nothing is overwritten unless `mode` asks for it. */
export function place(
  sent: Submission,
  stored: Stored[],
  { mode, type }: Pick<Input<'addDocuments'>, 'mode' | 'type'>,
): Placement {
  const namesakes = stored.filter(({ name, synced }) => name === sent.name && (mode !== 'sync' || synced));
  const current = namesakes.filter(({ supersededBy }) => !supersededBy);
  const [only] = current.length === 1 ? current : [];
  const same = [...current, ...namesakes].find(({ sha256 }) => sha256 === sent.sha256);
  const isAsSent = ({ sha256, type: storedType, status, supersededBy }: Stored): boolean =>
    sha256 === sent.sha256 && storedType === type && status !== 'failed' && !supersededBy;

  const target = mode === 'replace' ? (only ?? same) : same;
  if (target) {
    const removes = mode === 'replace' && only ? namesakes.filter((other) => other !== only).map(({ id }) => id) : [];
    // If several documents have this name, an unchanged one is indexed again, so that it becomes the latest and
    // supersedes the others.
    const isSettled = isAsSent(target) && (mode !== 'replace' || namesakes.length === 1);
    return { id: target.id, outcome: isSettled ? 'unchanged' : 'updated', removes };
  }
  if (mode === 'add' || !namesakes.length) return { outcome: 'added' };
  const [first, ...others] = namesakes;
  if (first && !others.length) return { id: first.id, outcome: 'updated' };
  throw new InquestError(
    'CONFLICT',
    `${namesakes.length} documents are called ${sent.name}. Edit the one that you mean.`,
  );
}
