import type { AnalysisInput, AnyTelemetry, Span, SpanTable, Telemetry } from '@inquest/analysis';
import { clusterState } from '@inquest/analysis/cluster';
import { customCheck } from '@inquest/catalogue';
import { type AlertInput, declaration } from '@inquest/contracts';
import { z } from 'zod';
import { databaseStates } from './databases';
import { epochMs, isoTime, optionalLabels } from './fields';
import { checked, SnapshotError } from './json';
import { page } from './page';

// The other files hold all inputs end to end. `manifest.json` says where each one ends, and what was asked.

const SIGNALS = ['metrics', 'spans', 'logs', 'changes', 'calls'] as const;
const VERSION = 1;

const optionalText = z.string().nullish();

const alert = z
  .looseObject({
    name: optionalText,
    service: optionalText,
    summary: optionalText,
    startsAt: isoTime.nullish(),
    labels: optionalLabels,
    annotations: optionalLabels,
  })
  .refine(({ alerts }) => !Array.isArray(alerts), {
    path: ['alerts'],
    error: 'it holds a whole webhook; keep one entry of this list',
  })
  .transform(
    ({ generatorURL, ...rest }) =>
      ({ ...rest, ...(generatorURL !== undefined && { context: { generatorURL } }) }) as AlertInput,
  );

const count = z.int().min(0, 'must be 0 or more').optional();

/** Says how many items of each signal belong to this input. The other fields are the input's remaining data. */
const input = z.looseObject({
  metrics: count,
  spans: count,
  logs: count,
  changes: count,
  calls: count,
  truncated: z.array(z.enum(['metrics', 'spans', 'logs'])).optional(),
  gaps: z.array(z.object({ en: z.string(), zh: z.string() })).optional(),
  unread: z.array(z.string()).optional(),
  declarations: z.array(declaration).optional(),
  checks: z.array(customCheck).optional(),
  page: page.optional(),
  cluster: clusterState.optional(),
  databases: databaseStates.optional(),
});

const manifest = z.looseObject({
  version: z.literal(VERSION, `must be ${VERSION}`),
  relatedAlerts: z
    .array(alert)
    .nullish()
    .transform((given) => given ?? []),
  service: z.string().nullable().default(null),
  query: z.string().nullable().default(null),
  noticedAt: epochMs,
  until: epochMs.nullable().default(null),
  inputs: z.array(input),
});

export const readAlert = (json: unknown): AlertInput => checked(alert, json);

export function joinInputs(inputs: Telemetry[]): Telemetry {
  const joined = SIGNALS.map((signal) => [signal, inputs.flatMap((input): unknown[] => input[signal] ?? [])]);
  return Object.fromEntries(joined) as Telemetry;
}

export function writeManifest({ alert: _alert, telemetry, ...question }: AnalysisInput): object {
  const inputs = telemetry.map((input) => ({
    ...input,
    ...Object.fromEntries(SIGNALS.map((signal) => [signal, input[signal]?.length])),
  }));
  return { version: VERSION, ...question, inputs };
}

function splitInputs<Joined extends AnyTelemetry>(inputs: z.output<typeof input>[], joined: Joined): Joined[] {
  const split: Record<string, unknown>[] = inputs.map((counts) => ({ ...counts }));
  for (const signal of SIGNALS) {
    const items = joined[signal] ?? [];
    let taken = 0;
    for (const one of split) {
      const length = one[signal];
      if (typeof length !== 'number') continue;
      one[signal] = items.slice(taken, taken + length);
      taken += length;
    }
    if (taken !== items.length) {
      const remedy = 'restore the files, or delete the manifest to analyse them as they are';
      throw new SnapshotError(`it lists ${taken} ${signal} but the snapshot has ${items.length}; ${remedy}`);
    }
  }
  return split as unknown as Joined[];
}

export function readManifest<Spans extends Span[] | SpanTable>(
  json: unknown,
  joined: Telemetry<Spans>,
): Omit<AnalysisInput<Spans>, 'alert'> {
  const { version: _version, inputs, ...question } = checked(manifest, json);
  return { ...question, telemetry: splitInputs(inputs, joined) };
}
