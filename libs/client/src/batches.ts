/** A batch of this size fits a proxy's usual limit on a request body, unless a single file is larger. */
const BATCH = { files: 100, bytes: 600_000 };

/** Splits files into groups, each of which is sent in one request. */
export function batchesOf<File extends { size: number }>(files: File[]): File[][] {
  const batches: File[][] = [];
  let bytes = 0;
  for (const file of files) {
    bytes += file.size;
    const batch = batches.at(-1);
    if (batch && bytes <= BATCH.bytes && batch.length < BATCH.files) batch.push(file);
    else {
      batches.push([file]);
      bytes = file.size;
    }
  }
  return batches;
}
