import type { Labels } from '@inquest/contracts';
import { Recording } from '@inquest/testing';

// Backfilling from text takes minutes and gigabytes at this size, and leaves the samples in blocks, where a running
// server would have them in memory.

const SAMPLE_BYTES = 18;
const REQUEST_BYTES = 4 * 2 ** 20;

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

/** Bytes are kept as Latin-1 text until they are sent, since joining strings is far faster than joining buffers. */
const field = (number: number, bytes: string): string =>
  String.fromCharCode(number * 8 + 2, ...varint(bytes.length)) + bytes;

/** Names and values must be ASCII. */
function encodedLabels(labels: Labels): string {
  return Object.keys(labels)
    .sort()
    .map((name) => field(1, field(1, name) + field(2, labels[name] ?? '')))
    .join('');
}

/** Snappy's block format allows a single literal that compresses nothing. */
function asSnappy(bytes: Buffer): Buffer {
  const literal = Buffer.from([63 << 2, 0, 0, 0, 0]);
  literal.writeUInt32LE(bytes.length - 1, 1);
  return Buffer.concat([Buffer.from(varint(bytes.length)), literal, bytes]);
}

interface Drawn {
  labels: Labels;
  samples: string;
}

/** A recording that is sent to a Prometheus by remote write, version 1. */
export class RemoteRecording extends Recording {
  series = 0;
  private pending: string[] = [];
  private pendingBytes = 0;
  private readonly stamps = new Map<number, Buffer>();
  private readonly patterns = new Map<string, Drawn[]>();
  private drawing: Drawn[] | undefined;

  override add(name: string, labels: Labels, samples: [number, number | string][]): void {
    const packed = Buffer.alloc(samples.length * SAMPLE_BYTES);
    samples.forEach(([time, value], index) => {
      // Field 2 of the series: a double, then a time that takes six bytes from 1971 to 2109.
      let stamp = this.stamps.get(time);
      if (!stamp) {
        stamp = Buffer.from([18, 16, 9, ...Array<number>(8).fill(0), 16, ...varint(time * 1000)]);
        this.stamps.set(time, stamp);
      }
      packed.set(stamp, index * SAMPLE_BYTES);
      packed.writeDoubleLE(Number(value), index * SAMPLE_BYTES + 3);
    });
    const drawn = { labels: { __name__: name, ...labels }, samples: packed.toString('latin1') };
    if (this.drawing) this.drawing.push(drawn);
    else this.queue(drawn);
  }

  /** Adds the series that `draw` makes, with these labels too. It is called only once for each key. */
  repeat(key: string, labels: Labels, draw: () => void): void {
    let pattern = this.patterns.get(key);
    if (!pattern) {
      pattern = [];
      this.drawing = pattern;
      draw();
      this.drawing = undefined;
      this.patterns.set(key, pattern);
    }
    for (const drawn of pattern) this.queue({ labels: { ...drawn.labels, ...labels }, samples: drawn.samples });
  }

  async send(url: string, atLeast = REQUEST_BYTES): Promise<void> {
    if (this.pendingBytes < atLeast) return;
    const body = asSnappy(Buffer.from(this.pending.splice(0).join(''), 'latin1'));
    this.pendingBytes = 0;
    const headers = { 'content-type': 'application/x-protobuf', 'content-encoding': 'snappy' };
    const reply = await fetch(`${url}/api/v1/write`, { method: 'POST', headers, body: new Uint8Array(body) });
    if (!reply.ok) throw new Error(`Prometheus refused the samples: ${await reply.text()}`);
  }

  private queue({ labels, samples }: Drawn): void {
    const series = field(1, encodedLabels(labels) + samples);
    this.pending.push(series);
    this.pendingBytes += series.length;
    this.series++;
  }
}
