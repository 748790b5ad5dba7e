import { gunzipSync } from 'node:zlib';
import { type UnzipFileInfo, unzipSync } from 'fflate';
import { at, forEachJsonLine, SnapshotError } from './json';

export interface SnapshotFile {
  name: string;
  bytes: Uint8Array;
}

export const PARTS = [
  'alert.json',
  'metrics.json',
  'traces.jsonl',
  'logs.jsonl',
  'changes.json',
  'calls.json',
  'manifest.json',
] as const;
export type Part = (typeof PARTS)[number];

/** This fits the largest documented input, and is below the longest string that Node can hold. */
export const MAX_UNPACKED_BYTES = 500 * 2 ** 20;

const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;
const isZip = (bytes: Uint8Array): boolean => bytes[0] === 0x50 && bytes[1] === 0x4b;

function partOf(name: string): Part | undefined {
  const base = name.toLowerCase().replace(/^.*[\\/]|\.gz$/g, '');
  return PARTS.find((part) => part === base);
}

export function isSnapshotFile(name: string): boolean {
  return partOf(name) !== undefined;
}

function tooLarge(limit: number): SnapshotError {
  return new SnapshotError(`the snapshot unpacks to more than ${Math.round(limit / 2 ** 20)} MB`, 'TOO_LARGE');
}

function unzip(bytes: Uint8Array, limit: number): SnapshotFile[] {
  let total = 0;
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean => {
    if (!isSnapshotFile(name)) return false;
    total += originalSize;
    if (total > limit) throw tooLarge(limit);
    return true;
  };
  try {
    return Object.entries(unzipSync(bytes, { filter })).map(([name, bytes]) => ({ name, bytes }));
  } catch (error) {
    if (error instanceof SnapshotError) throw error;
    throw new SnapshotError(`not a whole zip archive (${(error as Error).message})`);
  }
}

/**
 * Reads the unpacked size from a gzip file's trailer. It is wrong if the file is truncated, or is several files joined.
 */
function statedSize(bytes: Uint8Array): number {
  return bytes.length < 4 ? 0 : new DataView(bytes.buffer, bytes.byteOffset).getUint32(bytes.length - 4, true);
}

function gunzip(bytes: Uint8Array, room: number, limit: number): Uint8Array {
  try {
    // One chunk of the stated size avoids a copy, which halves the peak memory.
    const chunkSize = Math.max(2 ** 14, Math.min(statedSize(bytes), room) + 1);
    return gunzipSync(bytes, { chunkSize, maxOutputLength: Math.max(1, room) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(limit);
    throw new SnapshotError(`not a whole gzip file (${(error as Error).message})`);
  }
}

/** Each gives `undefined` for a part that is not there. */
export interface Parts {
  whole<Result>(part: Part, parse: (bytes: Uint8Array) => Result): Result | undefined;
  lines<Items>(part: Part, items: Items, add: (json: unknown, items: Items) => void): Items | undefined;
}

function findParts(files: SnapshotFile[], limit: number): Map<Part, SnapshotFile> {
  const parts = new Map<Part, SnapshotFile>();
  const loose = files.flatMap((file) => (isZip(file.bytes) ? at(file.name, () => unzip(file.bytes, limit)) : [file]));
  for (const file of loose) {
    const part = partOf(file.name);
    if (!part) continue;
    const other = parts.get(part);
    if (other) throw new SnapshotError(`${other.name} and ${file.name} are both the snapshot's ${part}; keep one.`);
    parts.set(part, file);
  }
  if (!parts.size) {
    throw new SnapshotError(`No snapshot here: expected a .zip, or some of ${PARTS.join(', ')}, gzipped or not.`);
  }
  return parts;
}

/** Finds the parts among loose files or in an archive. Each is unpacked only while it is being parsed. */
export function openParts(files: SnapshotFile[], limit: number): Parts {
  const parts = findParts(files, limit);
  let room = limit;

  function whole<Result>(part: Part, parse: (bytes: Uint8Array) => Result): Result | undefined {
    const file = parts.get(part);
    if (!file) return undefined;
    return at(file.name, () => {
      const bytes = isGzip(file.bytes) ? gunzip(file.bytes, room, limit) : file.bytes;
      room -= bytes.length;
      if (room < 0) throw tooLarge(limit);
      return parse(bytes);
    });
  }

  return {
    whole,
    lines: (part, items, add) =>
      whole(part, (bytes) => {
        forEachJsonLine(bytes, (json) => add(json, items));
        return items;
      }),
  };
}
