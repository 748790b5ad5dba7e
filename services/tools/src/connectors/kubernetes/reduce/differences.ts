import type { Container, EnvVar, PodSpec, PodTemplateSpec } from 'kubernetes-types/core/v1';
import { showAddress, showProbe, type Difference } from '@inquest/analysis/cluster';
import { redact } from '@inquest/redaction';
import { clipped } from './fields';
import { specOf } from './pods';

/**
 * Each field has a `value`, which is only compared and never leaves this file, and may have a form that is safe to
 * show.
 */
type Fields = Map<string, { value: string; shown?: string }>;

/** The values of these fields are safe to show. A change to any other field is reported by its name only. */
const SHOWN = [
  'image',
  'imagePullPolicy',
  'serviceAccountName',
  'dnsPolicy',
  'schedulerName',
  'priorityClassName',
  'nodeSelector',
];
const MAX_DIFFERENCES = 20;

function sourceOf({ valueFrom }: EnvVar): string | undefined {
  const { secretKeyRef, configMapKeyRef } = valueFrom ?? {};
  const ref = secretKeyRef ?? configMapKeyRef;
  return ref && `${secretKeyRef ? 'Secret' : 'ConfigMap'} ${ref.name}/${ref.key}`;
}

function plainFields(object: object): [string, { value: string; shown?: string }][] {
  return Object.entries(object).map(([field, content]) => {
    const value = typeof content === 'string' ? content : JSON.stringify(content);
    return [field, { value, shown: SHOWN.includes(field) ? value : undefined }];
  });
}

function containerFields(container: Container): Fields {
  const { env = [], envFrom = [], resources = {}, command, args, ...rest } = container;
  const fields: Fields = new Map(plainFields(rest));
  const show = (field: string, shown: string): unknown =>
    fields.set(field, { value: fields.get(field)?.value ?? shown, shown });
  const [reduced] = specOf({ containers: [container] }).containers;
  for (const kind of ['requests', 'limits'] as const)
    for (const [resource, amount] of Object.entries(resources[kind] ?? {})) show(`${kind}.${resource}`, amount);
  for (const probe of reduced?.probes ?? []) {
    const { delaySeconds, periodSeconds, timeoutSeconds, failures } = probe;
    show(
      `${probe.kind}Probe`,
      `${showProbe(probe)} delay=${delaySeconds}s period=${periodSeconds}s timeout=${timeoutSeconds}s failures=${failures}`,
    );
  }
  if (reduced?.ports.length) show('ports', reduced.ports.map(({ port, protocol }) => `${port}/${protocol}`).join(' '));
  // On one line, the redactor can see a flag and its value together.
  const line = [...(command ?? []), ...(args ?? [])].join(' ');
  if (line) fields.set('command', { value: line, shown: clipped(redact(line)) });
  const sources = envFrom.map(({ secretRef, configMapRef }) =>
    secretRef ? `Secret ${secretRef.name}` : `ConfigMap ${configMapRef?.name}`,
  );
  if (sources.length) show('envFrom', sources.join(' '));
  for (const variable of env) {
    const addresses = reduced?.addresses.filter(({ setting }) => setting === variable.name).map(showAddress);
    fields.set(`env ${variable.name}`, {
      value: JSON.stringify(variable),
      shown: sourceOf(variable) ?? (addresses?.join(',') || undefined),
    });
  }
  return fields;
}

function fieldsOf({ metadata, spec }: PodTemplateSpec, namesContainers: boolean): Fields {
  // serviceAccount is an old name for serviceAccountName.
  const { containers = [], initContainers = [], serviceAccount: _, ...rest }: Partial<PodSpec> = spec ?? {};
  const { 'pod-template-hash': _hash, ...labels } = metadata?.labels ?? {};
  const annotations = Object.entries(metadata?.annotations ?? {}).map(([name, value]) => [`annotation ${name}`, value]);
  const ofContainers = [...initContainers, ...containers].flatMap((container) =>
    [...containerFields(container)].map(
      ([field, content]) => [namesContainers ? `${container.name} ${field}` : field, content] as const,
    ),
  );
  return new Map([...ofContainers, ...plainFields({ ...rest, labels, ...Object.fromEntries(annotations) })]);
}

/**
 * Lists how two pod templates differ. For an environment variable it shows only the name, and any address or reference
 * in it.
 */
export function differencesOf(before: PodTemplateSpec, after: PodTemplateSpec): Difference[] {
  const hasSeveralContainers = [before, after].some(
    ({ spec }) => (spec?.containers.length ?? 0) + (spec?.initContainers?.length ?? 0) > 1,
  );
  const old = fieldsOf(before, hasSeveralContainers);
  const current = fieldsOf(after, hasSeveralContainers);
  return [...new Set([...current.keys(), ...old.keys()])]
    .filter((field) => old.get(field)?.value !== current.get(field)?.value)
    .map((field): Difference => {
      const from = old.get(field);
      const to = current.get(field);
      const isShown = from?.shown !== to?.shown && [from, to].every((side) => !side || side.shown !== undefined);
      if (isShown) return { field, from: from?.shown, to: to?.shown };
      return { field: from && to ? field : `${field} (${to ? '+' : '−'})` };
    })
    .slice(0, MAX_DIFFERENCES);
}
