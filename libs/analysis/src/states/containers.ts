import { best } from '../collections';
import type { MetricSeries } from '../series';
import { lastSample, matching } from '../curves';

export const containerOf = ({ labels }: MetricSeries): string | undefined =>
  labels.exported_container ?? labels.container;

/** The series about the same container, in any of its workload's pods. */
export const ofContainer = (all: MetricSeries[] | undefined, like: MetricSeries): MetricSeries[] =>
  matching(all, like.labels, 'cluster', 'namespace').filter((series) => containerOf(series) === containerOf(like));

export const latest = (all: MetricSeries[], pod: string | undefined): MetricSeries | undefined =>
  best(matching(all, { pod: pod ?? '' }, 'pod'), ({ times }) => lastSample(times));
