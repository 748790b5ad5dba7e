import { EgressError } from '@inquest/egress';

/** A stream of 100,000 tokens, with one in each event, takes about 30 MB. */
const MAX_MB = 128;
/** Lines are limited, because the SDK copies an unfinished line again for each chunk. */
const MAX_LINE_MB = 4;
const NEWLINE = 10;

/** Passes a model's stream on, and breaks it off once it is longer than any real one. */
export function boundedStream(): TransformStream<Uint8Array, Uint8Array> {
  let total = 0;
  let line = 0;
  return new TransformStream({
    transform(chunk, controller): void {
      const end = chunk.lastIndexOf(NEWLINE);
      total += chunk.length;
      line = end < 0 ? line + chunk.length : chunk.length - end;
      if (total > MAX_MB * 2 ** 20 || line > MAX_LINE_MB * 2 ** 20)
        throw new EgressError(
          'too_large',
          `its stream is over the limit of ${MAX_MB} MB, or ${MAX_LINE_MB} MB to a line.`,
        );
      controller.enqueue(chunk);
    },
  });
}
