import type { MetricSeries, TelemetryGap } from '@inquest/analysis';
import { asTechnology, type CustomCheck, metricsIn, type Technology } from '@inquest/catalogue';
import type { LocalText } from '@inquest/contracts';
import type { ToolContext } from '../../../tool/connector';
import { PrometheusApi } from '../api';
import type { Settings } from '../settings';
import type { Source } from '../source';
import type { Names } from './inventory';
import { PartialSurveys } from './partial-surveys';
import { type Budget, MAX_SAMPLES, type Setting } from './plan';

/** Admins' checks may take this much of a survey's budget, so that they cannot crowd out what is built in. */
const SHARE = 0.2;
/** What sizing them up and reading one batch takes. */
const FEWEST_QUERIES = 6;

interface CheckSeries {
  metrics: MetricSeries[];
  /** Those whose metrics this server has. */
  checks: CustomCheck[];
  /** What is left for the rest of the survey. */
  left: Budget;
}

function gapOf({ id, title, signals }: Technology, reasons: LocalText[]): TelemetryGap {
  const metrics = Object.values(signals).flatMap(({ query }) => metricsIn(query));
  const own = reasons.filter(({ en }) => [title, ...metrics].some((name) => en.includes(name)));
  const { en, zh } = own[0] ?? reasons[0] ?? { en: '', zh: '' };
  return {
    technology: id,
    en: `The check "${title}" could not be read whole. ${en}`,
    zh: `未能完整读取检查“${title}”。${zh}`,
  };
}

/** Reads the workspace's own checks, in requests of their own, so that one that fails costs nothing built in. */
export async function readChecks(
  { subject, settings, http, uiUrl, reads }: ToolContext<Settings>,
  source: Source,
  findNames: () => Promise<Names>,
  setting: Omit<Setting, 'conventions'>,
): Promise<CheckSeries> {
  const whole = { queries: settings.maxQueries, series: settings.maxSeries, samples: MAX_SAMPLES };
  const nothing = { metrics: [], checks: [], left: whole };
  if (!subject.checks?.length) return nothing;
  const { spelling } = await findNames();
  const checks = (subject.checks as CustomCheck[]).filter((check) =>
    asTechnology(check).recognisedBy.some((metric) => spelling.metrics.has(metric)),
  );
  if (!checks.length) return nothing;

  const api = new PrometheusApi(http, uiUrl, reads);
  const technologies = checks.map(asTechnology);
  const budget = {
    queries: Math.max(FEWEST_QUERIES, Math.floor(SHARE * whole.queries)),
    series: Math.floor(SHARE * whole.series),
    samples: SHARE * whole.samples,
  };
  const names = { spelling, technologies, families: [] };
  const surveys = new PartialSurveys(source.through(api), setting, budget);
  const read = await api.orGap(surveys.read(names, 'wide'));
  const unread = technologies.filter(({ id }) => !read || surveys.whole.unread.includes(id));
  for (const technology of unread) source.api.addGap(gapOf(technology, api.gaps));
  if (!unread.length) for (const gap of api.gaps) source.api.addGap(gap);
  const metrics = read ?? [];
  const left = {
    queries: whole.queries - api.requests,
    series: whole.series - metrics.length,
    samples: whole.samples - surveys.samples,
  };
  return { metrics, checks, left };
}
