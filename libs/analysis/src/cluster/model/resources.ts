import type { Amounts, Container, PodSpec } from './state';

const BINARY_UNITS = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi'];
const DECIMAL_POWERS: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** `100m`, `1.5Gi` or `1e3` as a number. */
export function quantity(text = '0'): number {
  const [, number = '0', prefix = '', binary] = /^(.*[\d.])([a-zA-Z]?)(i?)$/.exec(text) ?? [];
  const value = binary
    ? Number(number) * 1024 ** ('KMGTPE'.indexOf(prefix) + 1)
    : Number(number) * 10 ** (DECIMAL_POWERS[prefix] ?? 0);
  return Number(value.toPrecision(15)) || 0;
}

/** As a manifest would write it. */
export function showAmount(resource: string, value: number): string {
  if (/cpu$/.test(resource)) return Number.isInteger(value) ? String(value) : `${Math.round(value * 1000)}m`;
  if (!/memory$|storage$|hugepages/.test(resource)) return String(value);
  const power = Math.min(Math.floor(Math.log2(Math.max(1, value)) / 10), BINARY_UNITS.length - 1);
  return `${Number((value / 1024 ** power).toFixed(1))}${BINARY_UNITS[power]}`;
}

/** What the scheduler reserves for a pod: its running containers together, or its largest init container. */
export function requestsOf({ containers }: PodSpec): Amounts {
  const total: Amounts = { pods: 1 };
  for (const { requests } of containers.filter(({ role }) => role !== 'init'))
    for (const [resource, value] of Object.entries(requests)) total[resource] = (total[resource] ?? 0) + value;
  for (const { requests } of containers.filter(({ role }) => role === 'init'))
    for (const [resource, value] of Object.entries(requests)) total[resource] = Math.max(total[resource] ?? 0, value);
  return total;
}

/** The ports that a container declares or is told of. It may listen on others. */
export const portsOf = ({ ports, settingPorts }: Container): number[] =>
  [...ports, ...settingPorts].map(({ port }) => port);
