import type { Document } from '@inquest/db';
import type { SecretBox } from '@inquest/runtime';

export type StoredFile = Pick<Document, 'sealedSource' | 'source'>;

/** A file is redacted only once it has been read, so until then it is stored encrypted. */
export const sealFile = (box: SecretBox, bytes: Buffer): string => box.seal(bytes.toString('base64'));

/** Null once the document is indexed. */
export function unreadFile(box: SecretBox, { sealedSource, source }: StoredFile): Uint8Array | null {
  return sealedSource === null ? source : Buffer.from(box.open<string>(sealedSource), 'base64');
}
