import { z } from 'zod';
import { labels, localText, time } from '../core/primitives';

export const entity = z.object({
  kind: z.enum([
    'service',
    'node',
    'host',
    'volume',
    'database',
    'queue',
    'certificate',
    'proxy',
    'endpoint',
    'job',
    'quota',
    'config',
    'webhook',
    'route',
    'policy',
  ]),
  name: z.string(),
  /** Includes `cluster` and `namespace`, where they are known. */
  labels,
});

export const unit = z.enum([
  'seconds',
  'milliseconds',
  'bytes',
  'bytes_per_second',
  'ratio',
  'percent',
  'cores',
  'per_second',
  'count',
  'none',
]);

export const chart = z.object({
  unit,
  /** Milliseconds since the epoch. */
  times: z.array(z.number()),
  values: z.array(z.number().nullable()),
  normalBand: z.object({ low: z.number(), high: z.number() }).optional(),
  threshold: z.number().optional(),
});

export type PhraseParam = string | number | { value: number; unit: Unit } | { time: number } | Phrase | PhraseParam[];

/** A sentence before it is put into words. Its code names a template in each language. */
export interface Phrase {
  code: string;
  params: Record<string, PhraseParam>;
}

/** A fact that can be checked against the data that it carries. */
export const finding = z.object({
  id: z.string(),
  /** `alert` explains the alert's own expression; `state` is a condition, such as a full disk, and not a shift. */
  kind: z.enum(['alert', 'state', 'metric', 'trace', 'log', 'change']),
  entity,
  pod: z.string().optional(),
  /** The metric, the span's operation or the log template. */
  signal: z.string(),
  /** The series, which `text` names only where it has no plainer name. */
  selector: z.string().optional(),
  /** What `text` was rendered from. Findings stored by 0.1.0 have only the text. */
  code: z.string().optional(),
  params: z.record(z.string(), z.unknown()).optional(),
  text: localText,
  since: time.nullable(),
  direction: z.enum(['up', 'down', 'new', 'gone']).optional(),
  normal: z.number().optional(),
  now: z.number().optional(),
  unit: unit.optional(),
  chart: chart.optional(),
  /** Log lines, or descriptions of spans. */
  examples: z.array(z.string()).optional(),
  count: z.number().optional(),
  /** Which of the analysis's telemetry inputs it came from, by position. */
  source: z.int(),
  query: z.string().optional(),
  link: z.string().optional(),
});

export const suspect = entity.extend({
  /** From 0 to 1. */
  confidence: z.number(),
  fault: z.enum(['cpu', 'memory', 'latency', 'errors', 'release', 'behaviour', 'capacity', 'down', 'expiry', 'lag']),
  /** A stable code for the mechanism, such as `postgres.blocked`. Suspects stored by 0.1.0 have none. */
  cause: z.string().optional(),
  /** The mechanism in a few words, which make a sentence after the name: "is blocked by a long transaction". */
  title: localText.optional(),
  /** The proof of that. */
  reason: localText,
  /** Those of `findingIds` that `reason` tells. */
  reasonFindingIds: z.array(z.string()).optional(),
  /** For an outage that is over in the data that was read, when it ended. */
  endedAt: time.optional(),
  /** What is assumed, or was not found. */
  caveat: localText.optional(),
  /** Who suffers from it, and how much. */
  impact: z.object({ text: localText, names: z.array(z.string()), findingIds: z.array(z.string()) }).optional(),
  /**
   * A model named it, with a claim that passed the check. It comes first if the engine found no cause, and otherwise
   * second. Its confidence is whatever the engine gave it, or 0.
   */
  namedByModel: z.boolean().optional(),
  /** It is not a rival of the first suspect, but a second fault beside it. */
  separate: z.boolean().optional(),
  /** Why the engine had ruled out what a model then named. */
  objection: localText.optional(),
  /** Names, from the suspect to the alerting service. */
  path: z.array(z.string()),
  findingIds: z.array(z.string()),
  /** What to do next, where the findings say more than the kind of fault does. */
  advice: z.array(z.object({ text: localText, command: z.string().optional() })).optional(),
});

export const ruledOut = entity.extend({ reason: localText, findingIds: z.array(z.string()) });
export const edge = z.object({
  from: z.string(),
  to: z.string(),
  relation: z.enum(['calls', 'routes_to', 'runs_on', 'owns', 'mounts', 'replicates', 'consumes']),
  /** How it is known, from strong to weak. One from `layers` is only assumed. */
  origin: z.enum(['declared', 'traces', 'objects', 'labels', 'clients', 'logs', 'traffic', 'layers']).optional(),
});
export const verdict = z.enum(['root_cause', 'inconclusive']);
const webLink = z.url({ protocol: /^https?$/ }).optional();

const commits = z.object({
  total: z.int(),
  /** The whole comparison. */
  link: webLink,
  /** The newest first, and perhaps not all. */
  items: z.array(z.object({ sha: z.string(), title: z.string(), author: z.string(), link: webLink })),
});

export const change = z.object({ time, service: z.string(), kind: z.string(), description: z.string() });

/** What the system that made a change may add to it. */
export const changeDetails = z.object({
  link: webLink,
  /** Those since the last deployment that succeeded. */
  commits: commits.optional(),
});

export const analysis = z.object({
  verdict,
  onset: time.nullable(),
  /** The likeliest first. An inconclusive analysis may still rank some. */
  suspects: z.array(suspect),
  ruledOut: z.array(ruledOut),
  findings: z.array(finding),
  edges: z.array(edge),
  /** The changes in the window, guilty or not. */
  changes: z.array(change.extend(changeDetails.shape)),
  /** What was missing or cut off. */
  gaps: z.array(localText),
  /** What the trouble may stand on, and could not be read. With any, no cause above it is more than a lead. */
  unexamined: z.array(localText).optional(),
  /** Where the data shows that the symptom was never there in the window, or has ended. `name` is what was asked about. */
  condition: z
    .object({ state: z.enum(['healthy', 'recovered']), name: z.string().optional(), endedAt: time.optional() })
    .optional(),
  /** With no cause, what was checked and found normal. */
  normal: z.array(localText).optional(),
  /** The databases that metrics cover, and that have no part in the cause that was found. */
  unsuspected: z.array(entity).optional(),
  /** What ranked first, where people have marked it as never the cause. There are then no suspects. */
  excused: suspect.optional(),
  /** The entities that are so marked. */
  neverCauses: z.array(entity).optional(),
  /** The signals that there was any data of. A diagnosis adds this. */
  signals: z.array(z.enum(['metrics', 'spans', 'logs', 'changes', 'cluster'])).optional(),
});

export type Entity = z.infer<typeof entity>;
export type Unit = z.infer<typeof unit>;
export type Chart = z.infer<typeof chart>;
export type Finding = z.infer<typeof finding>;
export type Suspect = z.infer<typeof suspect>;
export type RuledOut = z.infer<typeof ruledOut>;
export type Edge = z.infer<typeof edge>;
export type Verdict = z.infer<typeof verdict>;
export type Change = z.infer<typeof change> & z.infer<typeof changeDetails>;
export type Commits = z.infer<typeof commits>;
export type Analysis = z.infer<typeof analysis>;
