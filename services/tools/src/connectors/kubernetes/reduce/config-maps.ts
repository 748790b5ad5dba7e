import type { ConfigMap as RawConfigMap } from 'kubernetes-types/core/v1';
import type { ConfigMap } from '@inquest/analysis/cluster';
import { addressesIn, addressesInFile } from './addresses';
import { metaOf, timeOf } from './fields';

/**
 * Kubernetes keeps no earlier version of a ConfigMap. It does note who last wrote each key, so the keys that changed
 * are known when the latest writer is not the only one, as after `kubectl edit`.
 */
function changedKeysOf({ metadata }: RawConfigMap): string[] {
  const [latest, earlier] = (metadata?.managedFields ?? []).toSorted(
    (a, b) => (timeOf(b.time) ?? 0) - (timeOf(a.time) ?? 0),
  );
  const owned = earlier && (latest?.fieldsV1 as { 'f:data'?: object } | undefined)?.['f:data'];
  return Object.keys(owned ?? {}).flatMap((field) => (field.startsWith('f:') ? field.slice(2) : []));
}

export function configMapOf(object: RawConfigMap): ConfigMap {
  const meta = metaOf(object);
  const entries = Object.entries(object.data ?? {});
  const isFile = ([, value]: [string, string]): boolean => value.trim().includes('\n');
  const addresses = [
    ...addressesIn(entries.filter((entry) => !isFile(entry))),
    ...entries.filter(isFile).flatMap(([key, value]) => addressesInFile(key, value)),
  ];
  return {
    ...meta,
    changedKeys: changedKeysOf(object),
    addresses: addresses.map((address) => ({ ...address, configMap: meta.name })),
  };
}
