import { metricsIn } from './queries';
import { TECHNOLOGIES } from './technologies';
import type { Technology } from './technology';

const BY_ID = new Map(TECHNOLOGIES.map((technology) => [technology.id, technology]));
const PATTERNS = TECHNOLOGIES.map((technology) => ({ technology, pattern: new RegExp(`^(?:${technology.metrics})`) }));

export const technologyById = (id: string): Technology | undefined => BY_ID.get(id);

/** The technologies that a server with these metrics watches. */
export const technologiesAmong = (metrics: ReadonlySet<string>): Technology[] =>
  TECHNOLOGIES.filter(({ recognisedBy }) => recognisedBy.some((metric) => metrics.has(metric)));

const READ = new Set(
  TECHNOLOGIES.flatMap(({ signals }) => Object.values(signals).flatMap(({ query }) => metricsIn(query))),
);

export const isReadByCatalogue = (metric: string): boolean => READ.has(metric);

export const technologyOfMetric = (metric: string): Technology | undefined =>
  PATTERNS.find(({ pattern }) => pattern.test(metric))?.technology;
