import { MINUTE } from '../../window';
import { faultIn, inNamespace, said, type Fault } from '../fault';
import type { Cluster } from '../model/cluster';
import { showAmount } from '../model/resources';
import { matches, nearMiss, showSelector } from '../model/selectors';
import type { Claim, Volume, Workload } from '../model/state';
import type { Params } from '../../words/phrase';
import type { FaultCode } from '../words/faults';
import { orNone } from '../words/parts';
import { quotaAgainst } from './quotas';

/** A cloud makes a disk within this time. */
const PROVISIONING = 3 * MINUTE;
const NO_PROVISIONER = 'kubernetes.io/no-provisioner';

type Mismatch = [FaultCode, Params];
const size = (bytes: number): string => showAmount('storage', bytes);

/** The ways in which a volume does not suit a claim, as the volume controller tests them. */
function mismatches(claim: Claim, volume: Volume): Mismatch[] {
  const holder = volume.claim;
  const isTaken = holder && (holder.name !== claim.name || holder.namespace !== claim.namespace);
  const tests: [unknown, ...Mismatch][] = [
    [volume.className !== claim.className, 'claim_class', { wanted: claim.className, offered: volume.className }],
    [!matches(claim.selector, volume.labels), 'claim_selector', { wanted: showSelector(claim.selector) }],
    [
      claim.modes.some((mode) => !volume.modes.includes(mode)),
      'claim_access_mode',
      { wanted: claim.modes, offered: volume.modes },
    ],
    [volume.mode !== claim.mode, 'claim_volume_mode', { wanted: claim.mode, offered: volume.mode }],
    [volume.size < claim.size, 'claim_too_large', { wanted: size(claim.size), offered: size(volume.size) }],
    [volume.phase === 'Released', 'volume_released', { holder: holder?.name ?? '' }],
    [isTaken && volume.phase !== 'Released', 'volume_taken', { holder: `${holder?.namespace}/${holder?.name}` }],
  ];
  return tests.flatMap(([fails, code, params]): Mismatch[] =>
    fails ? [[code, { ...params, volume: volume.name }]] : [],
  );
}

/** Explains the claim by the volume that fits it best. A free volume is preferred to one that another claim holds. */
function withoutVolume(claim: Claim, volumes: Volume[]): Mismatch | undefined {
  const candidates = claim.volume ? volumes.filter(({ name }) => name === claim.volume) : volumes;
  const [closest] = candidates
    .map((volume) => mismatches(claim, volume))
    .sort((a, b) => a.length - b.length || Number(a[0]?.[0] === 'volume_taken') - Number(b[0]?.[0] === 'volume_taken'));
  return closest && closest.length <= 2 ? closest[0] : ['claim_no_volume', {}];
}

function whyUnbound(cluster: Cluster, claim: Claim): Mismatch | undefined {
  const { storageClasses, volumes } = cluster.state;
  const storageClass = storageClasses?.find(({ name }) => name === claim.className);
  const [failure] = cluster.eventsOf('PersistentVolumeClaim', claim, 'ProvisioningFailed');
  if (claim.phase === 'Lost') return ['claim_lost', { volume: claim.volume ?? '' }];
  // Volumes that are made by hand may share a class name that has no object.
  if (claim.className && storageClasses && !storageClass && !volumes?.some((one) => one.className === claim.className))
    return [
      'storage_class_missing',
      { wanted: claim.className, offered: orNone(storageClasses.map(({ name }) => name)) },
    ];
  if (claim.volume || (storageClasses && (!storageClass || storageClass.provisioner === NO_PROVISIONER)))
    return volumes && withoutVolume(claim, volumes);
  if (failure) return ['provisioning_failed', { why: failure.message }];
  const [asked] = cluster.eventsOf('PersistentVolumeClaim', claim, 'ExternalProvisioning');
  if (!storageClass || (storageClass.waitsForPod && !asked)) return undefined;
  const waited = cluster.now - (asked?.first ?? claim.createdAt);
  return waited > PROVISIONING ? ['provisioner_silent', { provisioner: storageClass.provisioner }] : undefined;
}

function missingClaim(cluster: Cluster, workload: Workload, name: string, claims: Claim[]): Fault {
  const unused = claims.filter((claim) => !cluster.state.specs.some((spec) => spec.claims.includes(claim.name)));
  const meant = nearMiss(
    name,
    unused.map((claim) => claim.name),
  );
  if (meant) return faultIn(workload, 'claim_misnamed', { claim: name, meant });
  // Its size is not known. A volume that was made by hand and is still free shows what it was to be.
  const free = cluster.state.volumes?.filter(({ phase }) => phase === 'Available').map((volume) => volume.size) ?? [];
  const needs = {
    persistentvolumeclaims: 1,
    'count/persistentvolumeclaims': 1,
    'requests.storage': free.length ? Math.min(...free) : 2 ** 30,
  };
  const quota = quotaAgainst(cluster, workload.namespace, `PersistentVolumeClaim ${name}`, needs);
  if (quota) return { ...quota, victims: [workload] };
  return faultIn(workload, 'claim_missing', { claim: name }, { kubectl: inNamespace(workload, 'get', 'pvc') });
}

/** Why a pod of this workload cannot have the claim of this name. */
export function claimFault(cluster: Cluster, workload: Workload, name: string): Fault | undefined {
  const claims = cluster.state.claims?.filter(({ namespace }) => namespace === workload.namespace);
  if (!claims) return undefined;
  const claim = claims.find((each) => each.name === name);
  if (!claim) return missingClaim(cluster, workload, name, claims);
  const found: Mismatch | undefined = claim.deleting
    ? ['claim_deleting', {}]
    : claim.phase === 'Bound'
      ? undefined
      : whyUnbound(cluster, claim);
  if (!found) return undefined;
  const [event] = cluster.eventsOf('PersistentVolumeClaim', claim, 'ProvisioningFailed', 'FailedBinding');
  const rest = { kubectl: inNamespace(claim, 'describe', `pvc/${name}`), quotes: said(`pvc/${name}`, event?.message) };
  return faultIn(workload, found[0], { ...found[1], claim: name }, rest);
}
