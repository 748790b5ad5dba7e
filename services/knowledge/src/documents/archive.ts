import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { fromBufferPromise, getFileNameLowLevel, type Entry } from 'yauzl';
import { formatOfName, InquestError, MAX_ARCHIVE_BYTES, MAX_DOCUMENT_BYTES } from '@inquest/contracts';

export interface PackedFile {
  name: string;
  bytes: Buffer;
}

/** These hold for all the archives of one upload together. */
const MAX_ENTRIES = 50_000;
const MAX_DOCUMENTS = 2000;
const MAX_UNPACKED_BYTES = 100 * 2 ** 20;

/** Notion wraps an export in a second ZIP. Any other ZIP inside is somebody's attachment. */
const NOTION_PART = /^[^/]*Part-\d+\.zip$/i;
/** Matches hidden files, Word's lock files, and what macOS adds. They are not even counted as skipped. */
const CLUTTER = /(^|\/)(\.[^./]|~\$|__MACOSX\/)|\/$/;
/** Confluence names these by number alone. */
const CONFLUENCE_ATTACHMENT = /(^|\/)attachments\/\d+\//;

const tooLarge = (archive: string, what: string): InquestError =>
  new InquestError(
    'TOO_LARGE',
    `${archive} ${what}. Export fewer pages or leave the attachments out, or unpack it and upload the folder.`,
  );

/** macOS and Linux write names in UTF-8 without the flag that says so. */
function pathOf({ fileNameRaw, generalPurposeBitFlag, extraFields }: Entry): string {
  const name = isUtf8(fileNameRaw)
    ? fileNameRaw.toString()
    : getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
  return name.replaceAll('\\', '/').normalize('NFC');
}

/** Unpacks the documents of an upload's archives into memory. Sizes are checked first, and yauzl holds each entry to its size. */
export class Unpacker {
  /** Counts the files that are not documents. */
  skipped = 0;
  private entries = 0;
  private documents = 0;
  private bytes = 0;

  async unpack({ name, bytes }: PackedFile): Promise<PackedFile[]> {
    if (bytes.length > MAX_ARCHIVE_BYTES) throw tooLarge(name, 'is over the limit of 32 MB for a ZIP');
    return this.read(name, bytes, true).catch((error: unknown) => {
      if (error instanceof InquestError) throw error;
      throw new InquestError(
        'INVALID_INPUT',
        `${name} is not a ZIP file, or it is damaged or protected by a password.`,
      );
    });
  }

  private async read(archive: string, packed: Buffer, withParts: boolean): Promise<PackedFile[]> {
    const zip = await fromBufferPromise(packed, { decodeStrings: false });
    const files: PackedFile[] = [];
    for await (const entry of zip.eachEntry()) {
      const name = pathOf(entry);
      const isPart = withParts && NOTION_PART.test(name);
      if (!this.wants(archive, name, entry.uncompressedSize, isPart)) continue;
      const bytes = await buffer(await zip.openReadStreamPromise(entry));
      if (crc32(bytes) !== entry.crc32) throw new InquestError('INVALID_INPUT', `${name} in ${archive} is damaged.`);
      files.push(...(isPart ? await this.read(archive, bytes, false) : [{ name, bytes }]));
    }
    return files;
  }

  private wants(archive: string, path: string, unpacked: number, isPart: boolean): boolean {
    if (++this.entries > MAX_ENTRIES) throw tooLarge(archive, 'holds more than 50,000 files');
    if (CLUTTER.test(path)) return false;
    if (path === 'entities.xml')
      throw new InquestError(
        'INVALID_INPUT',
        `${archive} is Confluence's XML backup. Export the space as HTML instead.`,
      );
    if (!isPart && (!formatOfName(path) || CONFLUENCE_ATTACHMENT.test(path))) {
      this.skipped++;
      return false;
    }
    this.bytes += unpacked;
    if (this.bytes > MAX_UNPACKED_BYTES) throw tooLarge(archive, 'unpacks to more than 100 MB of documents');
    if (isPart) return true;
    if (unpacked > MAX_DOCUMENT_BYTES)
      throw tooLarge(archive, `holds ${path}, which is over the limit of 20 MB for a document`);
    if (++this.documents > MAX_DOCUMENTS) throw tooLarge(archive, 'holds more than 2,000 documents');
    return true;
  }
}
