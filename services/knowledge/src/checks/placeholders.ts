import type { AlertInput, Labels } from '@inquest/contracts';

/** `{{ $labels.pod }}`, `$POD`, `${pod}` and `<pod-name>`. One of the groups is the name. */
export const PLACEHOLDER =
  /\{\{-? *(?:\$labels|\.(?:Common)?Labels|labels)?\.?(\w+) *-?\}\}|\$\{(\w+)\}|\$(?:labels\.)?([A-Za-z_]\w*)|<([A-Za-z][\w -]{0,60}(?<! ))>/g;

const ALIASES: Record<string, string> = {
  ns: 'namespace',
  svc: 'service',
  pvc: 'persistentvolumeclaim',
  sts: 'statefulset',
  deploy: 'deployment',
};
const FILLER = /^(my|your|the|affected|value|of|from|in|alert|label)$/;

export const nameIn = (match: readonly (string | undefined)[]): string =>
  match.slice(1, 5).find((group) => group !== undefined) ?? '';

export function labelsOf(alert: AlertInput | null): Labels {
  return { ...(alert?.service && { service: alert.service }), ...alert?.labels };
}

/** The label that a placeholder means: `POD_NAME`, `my-pod` and `podName` all mean `pod`. */
export function valueFor(placeholder: string, labels: Labels): string | undefined {
  const key = placeholder
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => !FILLER.test(word))
    .join('');
  const byKey = new Map(
    Object.entries(labels).map(([label, value]) => [label.toLowerCase().replace(/[^a-z\d]/g, ''), value]),
  );
  const bare = key.replace(/^name(?!space)|name$/, '');
  // `job_name` is Kubernetes' Job and `job` is what Prometheus scraped, so a name never falls back to that.
  const alias = Object.hasOwn(ALIASES, bare) ? ALIASES[bare] : undefined;
  const candidates = bare === 'job' ? [key] : [key, bare, alias ?? bare];
  return candidates.map((candidate) => byKey.get(candidate)).find(Boolean);
}
