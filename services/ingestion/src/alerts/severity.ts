import { found, severityLevel, type SeverityLevel } from '@inquest/contracts';

/**
 * The words for each severity, from the lowest rank up. An unknown or missing severity counts as a warning, so it is
 * diagnosed at normal priority.
 */
const WORDS = [
  'info informational information none debug ok notice p5 5 sev5 notclassified 信息 提示',
  '',
  'error err high major p2 2 sev2 重要',
  'critical crit fatal emergency disaster page urgent p0 p1 0 1 sev0 sev1 严重 紧急',
];
const RANKS = new Map(WORDS.flatMap((words, rank) => words.split(' ').map((word) => [word, rank])));

export const rankOfLevel = (level: SeverityLevel): number => severityLevel.options.indexOf(level);
export const levelOf = (rank: number): SeverityLevel => found(severityLevel.options[rank], 'severity level');
export const INFO = rankOfLevel('info');
export const CRITICAL = rankOfLevel('critical');
const WARNING = rankOfLevel('warning');

export function rankOf(severity: string | null): number {
  if (!severity) return WARNING;
  return RANKS.get(severity) ?? RANKS.get(severity.toLowerCase().replace(/[\s_-]/g, '')) ?? WARNING;
}
