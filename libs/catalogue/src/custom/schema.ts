import { entity, suspect, unit } from '@inquest/contracts';
import { z } from 'zod';
import { CHECKS, LAYERS, SIGNAL_ROLES } from '../technology';

// This is the schema of an admin's own check: a technology as in `technology.ts`, with defaults for what can be
// inferred.

const line = z.string().trim().min(1).max(1000);
const words = z.union(
  [line.transform((text) => ({ en: text, zh: text })), z.strictObject({ en: line, zh: line })],
  'must be text, or {en, zh}',
);
const metricName = z.string().regex(/^[a-zA-Z_:][\w:]{0,199}$/, 'must be the name of a metric');
const metricNames = z.array(metricName).min(1).max(20).optional();
const labelNames = z.array(z.string().regex(/^[a-zA-Z_]\w{0,99}$/, 'must be the name of a label')).max(10);
const signalId = z.string().regex(/^[a-zA-Z]\w{0,49}$/, 'must be a letter and then letters, digits or underscores');
const flag = z.literal(true).optional();
const factor = z.number().gt(1).optional();

const entitySpec = z.strictObject({
  kind: entity.shape.kind,
  layer: z.enum(LAYERS),
  exporter: flag,
  namedBy: labelNames.optional(),
  ofPod: flag,
  address: labelNames.optional(),
  knownAs: z.array(line).max(10).optional(),
});

const callSpec = z.strictObject({
  to: labelNames.min(1),
  port: labelNames.optional(),
  system: labelNames.optional(),
  store: flag,
  slot: labelNames.optional(),
  from: labelNames.optional(),
});

const signalSpec = z.strictObject({
  query: z.string().trim().min(1).max(2000),
  per: signalId.optional(),
  role: z.enum(SIGNAL_ROLES).default('state'),
  unit: unit.default('none'),
  quantile: z.number().gt(0).lt(1).optional(),
  bad: z.literal('down').optional(),
  name: words,
  by: labelNames.optional(),
  calls: callSpec.optional(),
  clients: labelNames.optional(),
});

const condition = z
  .strictObject({
    signal: signalId,
    above: z.number().optional(),
    below: z.number().optional(),
    rose: factor,
    fell: factor,
    climbed: z.number().positive().optional(),
    changed: flag,
  })
  .refine((given) => Object.keys(given).length > 1, 'needs one of above, below, rose, fell, climbed and changed');

const causeSpec = z.strictObject({
  code: z.string().regex(/^[\w.-]{1,100}$/, 'must be letters, digits, dots, dashes and underscores'),
  check: z.enum(CHECKS),
  fault: suspect.shape.fault,
  when: z.tuple([condition], condition).refine((all) => all.length <= 5, 'may have at most 5 conditions'),
  onCaller: flag,
  unless: z.array(condition).max(5).optional(),
  felt: z.array(z.enum(['slow', 'failing'])).max(2),
  weak: flag,
  stopped: flag,
  alerts: metricNames,
  title: words,
  sentence: words,
  advice: words,
  command: line.optional(),
});

const MAX_SIGNALS = 12;

export const customCheck = z.strictObject({
  id: z.string().regex(/^[a-z][a-z\d-]{0,49}$/, 'must be a small letter and then small letters, digits or dashes'),
  title: line.max(100),
  reportedBy: line.optional(),
  recognisedBy: metricNames,
  /**
   * Built-in technologies give a regular expression here. A custom check may give only prefixes, which cannot be slow
   * to match.
   */
  metrics: z
    .string()
    .regex(/^[\w:]{1,200}(\|[\w:]{1,200}){0,19}$/, 'must be the start of a name, or several with | between')
    .optional(),
  entity: entitySpec.default({ kind: 'service', layer: 'service' }),
  signals: z
    .record(signalId, signalSpec)
    .refine((all) => Object.keys(all).length > 0, 'needs at least one signal')
    .refine((all) => Object.keys(all).length <= MAX_SIGNALS, `may have at most ${MAX_SIGNALS} signals`),
  causes: z.array(causeSpec).max(20).default([]),
});

export type CustomCheck = z.output<typeof customCheck>;
