import type * as k8s from 'kubernetes-types/core/v1';
import type { StorageClass as RawStorageClass } from 'kubernetes-types/storage/v1';
import { quantity, type Claim, type Node, type Quota, type StorageClass, type Volume } from '@inquest/analysis/cluster';
import { amountsOf, conditionsOf, metaOf, selectorOf } from './fields';
import { nodeTermsOf } from './pods';

// This file reduces the objects that limit where pods can run: nodes, storage and quotas.

export function nodeOf(object: k8s.Node): Node {
  const { metadata, spec, status } = object;
  return {
    ...metaOf(object),
    labels: metadata?.labels ?? {},
    cordoned: spec?.unschedulable ?? false,
    deleting: Boolean(metadata?.deletionTimestamp),
    taints: (spec?.taints ?? []).map(({ key, value, effect }) => ({ key, value, effect })),
    conditions: conditionsOf(status?.conditions),
    allocatable: amountsOf(status?.allocatable),
  };
}

function storageOf(
  object: k8s.PersistentVolumeClaim | k8s.PersistentVolume,
): Omit<Claim, 'size' | 'selector' | 'deleting'> {
  const {
    storageClassName: className = '',
    accessModes: modes = [],
    volumeMode: mode = 'Filesystem',
  } = object.spec ?? {};
  return { ...metaOf(object), phase: object.status?.phase ?? 'Pending', className, modes, mode };
}

export function claimOf(object: k8s.PersistentVolumeClaim): Claim {
  const { resources, volumeName, selector } = object.spec ?? {};
  return {
    ...storageOf(object),
    size: quantity(resources?.requests?.storage),
    volume: volumeName,
    selector: selectorOf(selector),
    deleting: Boolean(object.metadata?.deletionTimestamp),
  };
}

export function volumeOf(object: k8s.PersistentVolume): Volume {
  const { capacity, claimRef, nodeAffinity } = object.spec ?? {};
  return {
    ...storageOf(object),
    size: quantity(capacity?.storage),
    labels: object.metadata?.labels ?? {},
    claim: claimRef && { namespace: claimRef.namespace ?? '', name: claimRef.name ?? '' },
    nodeAffinity: nodeTermsOf(nodeAffinity?.required),
  };
}

export function storageClassOf({ metadata, provisioner, volumeBindingMode }: RawStorageClass): StorageClass {
  return { name: metadata?.name ?? '', provisioner, waitsForPod: volumeBindingMode === 'WaitForFirstConsumer' };
}

export function quotaOf(object: k8s.ResourceQuota): Quota {
  return { ...metaOf(object), hard: amountsOf(object.spec?.hard), used: amountsOf(object.status?.used) };
}
