import type { Amounts, Container, PodSpec } from './state';

const BINARY_UNITS = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi'];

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
