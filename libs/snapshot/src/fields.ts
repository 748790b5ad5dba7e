import { z } from 'zod';

const IN_MILLISECONDS = 'must be a number, in milliseconds since 1970';
const WITH_A_ZONE = 'must be a time with a zone, such as 2026-01-31T14:00:00Z';
const ZONED = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(Z|[+-]\d\d:?\d\d)$/i;

/** Read as milliseconds, a time written in seconds falls early in 1970, and one in a finer unit after the year 30,000. */
export const epochMs = z
  .number(IN_MILLISECONDS)
  .refine((time) => time < 1e15 && (time < 1e9 || time >= 1e10), IN_MILLISECONDS);

/** A time without a zone would be read in the machine's own, which silently moves it. */
export const isoTime = z
  .string(WITH_A_ZONE)
  .refine((text) => ZONED.test(text) && !Number.isNaN(Date.parse(text)), WITH_A_ZONE)
  .transform((text) => new Date(text).toISOString());

export const labels = z.record(z.string(), z.string());

/** Writers in Go give null for an empty map or list. */
export const optionalLabels = labels.nullish().transform((given) => given ?? {});
