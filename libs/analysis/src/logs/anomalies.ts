import type { Entity } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import { addTo, cellAt, entryOf, getOrThrow, groupBy, itemAt } from '../collections';
import { lostBranches, newBranches } from '../events/branches';
import { findShareChange, type ShareChange } from '../events/shares';
import { binOf, type Timeline } from '../events/timeline';
import { CALIBRATIONS } from '../metrics/scales';
import { describeLines, describePresence } from './text';
import type { SystemView } from '../system-view';
import { saturate } from '../statistics';
import type { AnyTelemetry } from '../telemetry';
import type { LogRecord } from '../events/records';
import { originReader } from './origins';
import { withoutRepeats } from './repeats';
import type { Forest } from '../traces/forest';
import type { Operation } from '../traces/operations';
import { NONE } from '../traces/span-table';
import { patternOf, type Template, TemplateMiner } from './templates';
import type { Lines } from './lines';

interface Writer {
  miner: TemplateMiner;
  /** Per bin, its lines that belong to no known span. */
  volume: Float64Array;
}

/** Victims log errors too, and some programs log them routinely, so error lines weigh less than failed requests. */
const ERROR_LINE_WEIGHT = 0.8;
/** A share of a service's lines moves with the mix of requests, which a share of one operation's spans does not. */
const LOOSE_LINE_WEIGHT = 0.6;
/** Where only errors were fetched, they are counted against time, as if a line could be written this often. */
const CHANCES_PER_SECOND = 10;
/** Errors whose past is unknown are as likely to be chronic as not. */
const PRESENCE_CERTAINTY = 0.5;
const EXAMPLES = 3;

function keepLatest(latest: LogRecord[], record: LogRecord): void {
  if (latest.length === EXAMPLES && record.time <= itemAt(latest, 0).time) return;
  if (latest.length === EXAMPLES) latest.shift();
  let place = latest.length;
  for (; place > 0 && itemAt(latest, place - 1).time > record.time; place--) latest[place] = itemAt(latest, place - 1);
  latest[place] = record;
}

function collect(
  telemetry: AnyTelemetry[],
  forest: Forest,
  timeline: Timeline,
  view: SystemView,
): { all: Lines[]; writers: Map<Entity, Writer>; ordinary: Float64Array } {
  const perBin = (): Float64Array => new Float64Array(timeline.bins);
  const entityOf = originReader(view.entities);
  const writers = new Map<Entity, Writer>();
  const groups = new Map<Template, Map<Operation | null, Lines>>();
  const ordinary = perBin();
  const newWriter = (): Writer => ({ miner: new TemplateMiner(), volume: perBin() });
  const begin = (entity: Entity, template: Template, operation: Operation | null, source: number): Lines => {
    const lines: Lines = {
      entity,
      template,
      operation,
      source,
      partial: false,
      hits: perBin(),
      spans: new Set(),
      latest: [],
    };
    entryOf(groups, template, () => new Map<Operation | null, Lines>()).set(operation, lines);
    return lines;
  };
  withoutRepeats(telemetry).forEach((logs, source) => {
    const partial = itemAt(telemetry, source).truncated?.includes('logs') ?? false;
    logs.forEach((record) => {
      const entity = entityOf(record);
      const writer = entryOf(writers, entity, newWriter);
      const template = writer.miner.templateOf(record);
      const span = partial ? NONE : forest.spanOf(record, entity);
      const cohort = span === NONE ? undefined : forest.cohort[span];
      const operation = cohort?.whole && cohort.operation.entity === entity ? cohort.operation : null;
      const lines = groups.get(template)?.get(operation) ?? begin(entity, template, operation, source);
      const bin = operation ? cellAt(forest.bin, span) : binOf(timeline, record.time);
      if (!operation) addTo(writer.volume, bin, 1);
      if (!operation || lines.spans.size < lines.spans.add(span).size) addTo(lines.hits, bin, 1);
      if (template.level !== 'error') addTo(ordinary, bin, 1);
      lines.partial ||= partial;
      keepLatest(lines.latest, record);
    });
  });
  return { all: [...groups.values()].flatMap((byOperation) => [...byOperation.values()]), writers, ordinary };
}

const errorSeverity = (effect: number): number => ERROR_LINE_WEIGHT * saturate(effect, CALIBRATIONS.errors.half);

function anomalyOf(
  lines: Lines,
  change: Pick<ShareChange, 'certainty' | 'effect' | 'lastNormal' | 'onset'>,
  severity: number,
): Omit<Anomaly, 'describe'> {
  const { certainty, effect, lastNormal, onset } = change;
  return {
    entity: lines.entity,
    signal: patternOf(lines.template),
    category: lines.template.level === 'error' ? 'errors' : 'behaviour',
    attribution: 'served',
    certainty,
    severity,
    effect: Math.abs(effect),
    lastNormal,
    onset,
  };
}

/** A truncated result cannot show that an error is new, only that it is there, and how often at least. */
function presenceOf(lines: Lines, { edges, fit }: Timeline): Anomaly {
  const count = lines.hits.reduce((sum, hits, bin) => sum + hits * itemAt(fit, bin), 0);
  const onset = edges[lines.hits.findIndex(Boolean)] ?? NaN;
  const effect = Math.log(count + 1);
  const change = { certainty: PRESENCE_CERTAINTY * saturate(count, 5), effect, lastNormal: itemAt(edges, 0), onset };
  return { ...anomalyOf(lines, change, errorSeverity(effect)), describe: () => describePresence(lines, onset) };
}

function errorsIn(lines: Lines, activity: Float64Array, timeline: Timeline): Anomaly[] {
  const { operation, hits, partial } = lines;
  if (partial) return [presenceOf(lines, timeline)];
  const rise = findShareChange(
    timeline,
    hits,
    operation?.runs ?? activity.map((chances, bin) => chances + cellAt(hits, bin)),
    1,
  );
  if (!rise) return [];
  // Out of all lines any one error is a tiny share, so its growth is judged by its count.
  const effect = operation
    ? rise.effect
    : Math.log((rise.after.hits + 1) / (rise.before.share * rise.after.trials + 1));
  return [
    { ...anomalyOf(lines, { ...rise, effect }, errorSeverity(effect)), describe: () => describeLines(lines, rise) },
  ];
}

/** Log templates that are new, surging or gone. */
export function logAnomalies(
  telemetry: AnyTelemetry[],
  forest: Forest,
  timeline: Timeline,
  view: SystemView,
): Anomaly[] {
  const { all, writers, ordinary } = collect(telemetry, forest, timeline, view);
  const { edges } = timeline;
  // The other lines of the whole system show when logs were collected at all, and how busy it was.
  const activity = ordinary.some(Boolean)
    ? ordinary
    : ordinary.map((_, bin) => ((itemAt(edges, bin + 1) - itemAt(edges, bin)) / 1000) * CHANCES_PER_SECOND);
  const errors = all.flatMap((lines) => (lines.template.level === 'error' ? errorsIn(lines, activity, timeline) : []));

  const branches = all.filter(({ template, partial }) => template.level !== 'error' && !partial);
  const others = [...groupBy(branches, ({ operation, entity }) => operation ?? entity).values()].flatMap((siblings) => {
    const { operation, entity } = siblings[0];
    const trials = operation?.runs ?? getOrThrow(writers, entity).volume;
    // A warning that stops is good news.
    const lost = lostBranches(siblings, trials, timeline).filter(({ branch }) => branch.template.level !== 'warning');
    return [...lost, ...newBranches(siblings, trials, timeline)].map(({ branch, change, severity }) => ({
      ...anomalyOf(branch, change, severity * (operation ? 1 : LOOSE_LINE_WEIGHT)),
      describe: () => describeLines(branch, change),
    }));
  });
  return [...errors, ...others];
}
