import type { Labels } from '@inquest/contracts';
import { Recording } from '@inquest/testing';

// Backfilling from text takes minutes and gigabytes at this size, and leaves the samples in blocks, where a running
// server would have them in memory.

const SAMPLE_BYTES = 18;
const REQUEST_BYTES = 4 * 2 ** 20;

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

const field = (number: number, bytes: Buffer): Buffer =>
  Buffer.concat([Buffer.from([number * 8 + 2, ...varint(bytes.length)]), bytes]);

/** Snappy's block format allows a single literal that compresses nothing. */
function asSnappy(bytes: Buffer): Buffer {
  const literal = Buffer.from([63 << 2, 0, 0, 0, 0]);
  literal.writeUInt32LE(bytes.length - 1, 1);
  return Buffer.concat([Buffer.from(varint(bytes.length)), literal, bytes]);
}

/** A recording that is sent to a Prometheus by remote write, version 1. */
export class RemoteRecording extends Recording {
  series = 0;
  private pending: Buffer[] = [];
  private readonly stamps = new Map<number, Buffer>();

  override add(name: string, labels: Labels, samples: [number, number | string][]): void {
    const pairs = Object.entries({ __name__: name, ...labels }).sort(([a], [b]) => (a < b ? -1 : 1));
    const packed = Buffer.alloc(samples.length * SAMPLE_BYTES);
    samples.forEach(([time, value], index) => {
      // Field 2 of the series: a double, then a time that takes six bytes from 1971 to 2109.
      if (!this.stamps.has(time)) {
        this.stamps.set(time, Buffer.from([18, 16, 9, ...Array<number>(8).fill(0), 16, ...varint(time * 1000)]));
      }
      packed.set(this.stamps.get(time)!, index * SAMPLE_BYTES);
      packed.writeDoubleLE(Number(value), index * SAMPLE_BYTES + 3);
    });
    const encoded = pairs.map((pair) =>
      field(1, Buffer.concat(pair.map((text, i) => field(i + 1, Buffer.from(text))))),
    );
    this.pending.push(field(1, Buffer.concat([...encoded, packed])));
    this.series++;
  }

  async send(url: string, atLeast = REQUEST_BYTES): Promise<void> {
    if (this.pending.reduce((size, { length }) => size + length, 0) < atLeast) return;
    const body = asSnappy(Buffer.concat(this.pending.splice(0)));
    const headers = { 'content-type': 'application/x-protobuf', 'content-encoding': 'snappy' };
    const reply = await fetch(`${url}/api/v1/write`, { method: 'POST', headers, body: new Uint8Array(body) });
    if (!reply.ok) throw new Error(`Prometheus refused the samples: ${await reply.text()}`);
  }
}
