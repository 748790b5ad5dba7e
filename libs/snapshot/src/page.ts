import { OPERATORS } from '@inquest/analysis';
import { z } from 'zod';
import { epochMs, labels } from './fields';

// What a manifest holds about the alert itself: its rule's conditions, and the series that show a state.

const series = z
  .looseObject({ name: z.string(), labels, times: z.array(epochMs), values: z.array(z.number()) })
  .superRefine(({ times, values }, context) => {
    if (times.length !== values.length) context.addIssue(`it has ${times.length} times but ${values.length} values`);
  });

const term = z
  .looseObject({
    expression: z.string(),
    expanded: z.string().optional(),
    operator: z.enum(OPERATORS).optional(),
    threshold: z.union([z.number(), z.string()], 'must be a number').optional(),
    series: z.array(series),
    bounds: z.array(series).optional(),
  })
  .superRefine(({ operator, threshold, bounds }, context) => {
    if (!operator || bounds || typeof threshold === 'number') return;
    context.addIssue({ code: 'custom', path: ['threshold'], message: 'must be a number', input: threshold });
  });

export const page = z.looseObject({
  labels,
  coveredFrom: epochMs.optional(),
  reads: z.array(z.looseObject({ metric: z.string(), labels })).optional(),
  terms: z.array(term),
  situations: z.record(z.string(), z.record(z.string(), z.array(series))),
  failedScrapes: z.array(z.object({ labels, error: z.string() })).optional(),
});
