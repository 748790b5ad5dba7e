import { createReadStream, createWriteStream } from 'node:fs';
import { stat, truncate } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';

const MAX_BYTES = 10 * 2 ** 20;

/**
 * Moves the end of a log that has outgrown its limit to `<log>.1`, and empties it. The store has the file open for
 * appending, so it is copied and not renamed.
 */
export async function rotateLog(file: string, maxBytes = MAX_BYTES): Promise<void> {
  const { size } = await stat(file);
  if (size <= maxBytes) return;
  try {
    await pipeline(createReadStream(file, { start: size - maxBytes }), createWriteStream(`${file}.1`, { mode: 0o600 }));
  } finally {
    // On a full disk the copy fails, and then the space matters most.
    await truncate(file);
  }
}
