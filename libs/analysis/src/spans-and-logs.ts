import type { Anomaly } from './anomaly';
import { logAnomalies } from './logs/anomalies';
import type { SystemView } from './system-view';
import type { AnyTelemetry } from './telemetry';
import { failureAnomalies } from './traces/failures';
import { Forest } from './traces/forest';
import { SpanTable } from './traces/span-table';
import { stepAnomalies } from './traces/steps';
import { timingAnomalies } from './traces/timing';
import { timelineOf } from './events/timeline';

/** The anomalies in traces and logs. They are read together, because a span says when a line should have appeared. */
export function eventAnomalies(telemetry: AnyTelemetry[], view: SystemView): Anomaly[] {
  if (!telemetry.some(({ spans, logs }) => spans?.length || logs?.length)) return [];
  const sources = telemetry.map(({ spans = [], truncated }) => ({
    table: SpanTable.of(spans),
    whole: !truncated?.includes('spans'),
  }));
  const range = { first: Infinity, last: -Infinity };
  const include = (time: number): void => {
    if (time < range.first) range.first = time;
    if (time > range.last) range.last = time;
  };
  for (const { table } of sources) table.start.forEach(include);
  for (const { logs = [] } of telemetry) logs.forEach(({ time }) => include(time));
  // A search for errors alone returns nothing from the quiet time before them, which the metrics show was looked at.
  for (const { metrics = [] } of telemetry) for (const { times } of metrics) include(times[0] ?? range.first);

  const timeline = timelineOf(view.window, range.first, range.last);
  const forest = new Forest(sources, timeline, view);
  return [
    ...timingAnomalies(forest, timeline),
    ...failureAnomalies(forest, timeline),
    ...stepAnomalies(forest, timeline),
    ...logAnomalies(telemetry, forest, timeline, view),
  ];
}
