import type { Anomaly } from './anomaly';
import { logAnomalies } from './logs/anomalies';
import type { Scene } from './scene';
import type { AnyTelemetry } from './telemetry';
import { failureAnomalies } from './traces/failures';
import { Forest } from './traces/forest';
import { SpanTable } from './traces/span-table';
import { stepAnomalies } from './traces/steps';
import { timingAnomalies } from './traces/timing';
import { timelineOf } from './events/timeline';

/** The anomalies in traces and logs. They are read together, because a span says when a line should have appeared. */
export function eventAnomalies(telemetry: AnyTelemetry[], scene: Scene): Anomaly[] {
  if (!telemetry.some(({ spans, logs }) => spans?.length || logs?.length)) return [];
  const sources = telemetry.map(({ spans = [], truncated }) => ({
    table: SpanTable.of(spans),
    whole: !truncated?.includes('spans'),
  }));
  const range = Float64Array.of(Infinity, -Infinity);
  const include = (time: number): void => {
    if (time < range[0]!) range[0] = time;
    if (time > range[1]!) range[1] = time;
  };
  for (const { table } of sources) table.start.forEach(include);
  for (const { logs = [] } of telemetry) logs.forEach(({ time }) => include(time));
  // A search for errors alone returns nothing from the quiet time before them, which the metrics show was looked at.
  for (const { metrics = [] } of telemetry) for (const { times } of metrics) include(times[0] ?? range[0]!);

  const timeline = timelineOf(scene.window, range[0]!, range[1]!);
  const forest = new Forest(sources, timeline, scene);
  return [
    ...timingAnomalies(forest, timeline),
    ...failureAnomalies(forest, timeline),
    ...stepAnomalies(forest, timeline),
    ...logAnomalies(telemetry, forest, timeline, scene),
  ];
}
