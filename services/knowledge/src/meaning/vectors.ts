import { createHash } from 'node:crypto';
import type { Model } from '@inquest/db';

export interface Neighbour {
  documentId: string;
  topic: number;
  nearness: number;
}

/**
 * Every hosted endpoint takes ten texts in one request, and the smallest models read about 1,500 characters of a text.
 */
export const TEXTS_PER_REQUEST = 10;
export const textToEmbed = (text: string): string => /^.{0,1500}/su.exec(text)?.[0] ?? '';

/** Vectors can be compared only if this is the same. */
export function keyOf({ baseUrl, model, extraBody }: Model): string {
  return createHash('sha256')
    .update(JSON.stringify([baseUrl, model, extraBody]))
    .digest('base64url')
    .slice(0, 12);
}

export interface EmbeddedBase {
  id: string;
  workspaceId: string;
  version: number;
  embeddedAt: string | null;
}

export const embeddedAt = (key: string, version: number): string => `${key}@${version}`;
export const isEmbedded = (base: EmbeddedBase, key: string): boolean =>
  !base.version || base.embeddedAt === embeddedAt(key, base.version);

export function unit(vector: number[]): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0)) || 1;
  return new Float32Array(vector).map((value) => value / length);
}

export function cosine(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? NaN) * (b[at] ?? NaN);
  return sum;
}
/** As Postgres reads a string of bits. */
export const signsOf = (vector: Float32Array): string =>
  vector.reduce((signs, value) => signs + (value > 0 ? '1' : '0'), '');
export const toBytes = (vector: Float32Array): Buffer => Buffer.from(vector.buffer);
export const fromBytes = (bytes: Uint8Array): Float32Array => new Float32Array(new Uint8Array(bytes).buffer);

/** Some models give unrelated texts a cosine of 0.2, and others 0.8. These texts are embedded to measure that level. */
export const UNRELATED_ALERTS = [
  'The TLS certificate expires next week.',
  'A disk is almost full.',
  'Consumers lag behind the message queue.',
  'DNS lookups time out.',
  'Last night’s backup did not run.',
  'Containers are killed for using too much memory.',
  'Users cannot sign in.',
];

export function meanCosine(vectors: Float32Array[]): number {
  const pairs = vectors.flatMap((a, at) => vectors.slice(at + 1).map((b) => cosine(a, b)));
  return pairs.reduce((sum, value) => sum + value, 0) / pairs.length;
}
