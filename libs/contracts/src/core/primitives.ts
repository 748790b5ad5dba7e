import { z } from 'zod';

/** Ids are opaque text, so that a malformed one is simply not found. */
export const id = z.string().min(1).max(128);
const EARLIEST = Date.parse('0001-01-01T00:00:00Z');
const LATEST = Date.parse('9999-12-31T23:59:59.999Z');
/** An offset can carry a time out of the years that Postgres and this format both hold. */
export const time = z.iso
  .datetime({ offset: true, abort: true })
  .refine((text) => Date.parse(text) >= EARLIEST && Date.parse(text) <= LATEST, 'must be in the years 1 to 9999');
export const name = z.string().trim().min(1).max(200);
export const labels = z.record(z.string(), z.string());
export const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' }).max(2000);
export const nothing = z.object({});
export const byId = z.object({ id });

export const language = z.enum(['en', 'zh']);
/** A sentence that code wrote, in every language, so that a report and each reader's page can pick their own. */
export const localText = z.object({ en: z.string(), zh: z.string() });

export const pageQuery = z.object({
  limit: z.int().min(1).max(500).default(50),
  cursor: z.string().max(500).optional(),
});

export function page<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; nextCursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export const uploadedFile = z.object({ name: z.string().max(1000), contentType: z.string(), base64: z.string() });

/** Which of the caller's connections or knowledge bases a run may use. */
export const scope = z.object({
  /** False for a shared diagnosis, which uses only the workspace's. */
  personal: z.boolean(),
  /** Null allows all that the caller may use. An empty list allows none. */
  allowedIds: z.array(id).nullable(),
});

export type Labels = z.infer<typeof labels>;
export type Language = z.infer<typeof language>;
export type LocalText = z.infer<typeof localText>;
export type PageQuery = z.infer<typeof pageQuery>;
export type Page<Item> = { items: Item[]; nextCursor: string | null };
export type UploadedFile = z.infer<typeof uploadedFile>;
export type AllowedResources = z.infer<typeof scope>;
