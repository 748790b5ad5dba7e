import { z } from 'zod';
import { name } from '../core/primitives';

/** An entity, by its name. Without a cluster or a namespace it means every entity of that name. */
export const entityReference = z.object({ name, cluster: name.optional(), namespace: name.optional() });

/**
 * What a person says of the system:
 * - `edge`: `entity` depends on `other`;
 * - `no_edge`: it does not, whatever the telemetry suggests;
 * - `alias`: `entity` is another name or an address of `other`;
 * - `never_cause`: `entity` is never to be named as the cause. It takes no `other`.
 */
export const declaration = z.object({
  kind: z.enum(['edge', 'no_edge', 'alias', 'never_cause']),
  entity: entityReference,
  other: entityReference.optional(),
});

export type EntityReference = z.infer<typeof entityReference>;
export type Declaration = z.infer<typeof declaration>;
