import { z } from 'zod';
import { id, language, time } from '../core/primitives';

export const claim = z.object({
  id,
  /** Plain text, never markup. */
  text: z.string(),
  evidenceIds: z.array(id),
  /** `computed` was written by code from the evidence. A model wrote the others; advice is `suggested` unless it gives a false fact. */
  verification: z.enum(['computed', 'verified', 'unverified', 'suggested']),
  /** Its part in the answer: `basis` is the confidence or the window, and `aside` is left out of a short form. */
  role: z.enum(['reason', 'impact', 'basis', 'aside']).optional(),
  /** Why a claim is unverified. */
  problems: z.array(z.string()).optional(),
  /** When it happened, in the timeline. */
  time: time.optional(),
  /** A query or command to copy. */
  command: z.string().optional(),
});

export const sectionKind = z.enum([
  'gaps',
  'summary',
  'reply',
  'verdict',
  'timeline',
  'evidence',
  'ruled_out',
  'runbook',
  'similar',
  'actions',
  'unchecked',
  'unverified',
  'next_steps',
]);
export const section = z.object({ kind: sectionKind, title: z.string(), claims: z.array(claim) });

export const report = z.object({
  id,
  runId: id,
  language,
  /** The verdict in one line. */
  headline: z.string(),
  sections: z.array(section),
  markdown: z.string(),
  createdAt: time,
});

export const reportEvidenceLink = z.object({ reportId: id, claimId: id, evidenceId: id });

export type Claim = z.infer<typeof claim>;
export type SectionKind = z.infer<typeof sectionKind>;
export type Section = z.infer<typeof section>;
export type Report = z.infer<typeof report>;
