import { MAX_SETTING_CHANGES, SETTING, type SettingsSpec, technologyById } from '@inquest/catalogue';
import type { Unit } from '@inquest/contracts';
import type { Cause } from '../causes/cause';
import { groupBy } from '../collections';
import { BELIEVED, simultaneous, timingOf, type Trouble } from '../symptom/trouble';
import type { AnyTelemetry } from '../telemetry';
import type { MetricSeries } from '../series';
import type { Entities } from '../topology/entities';
import { formatValue } from '../units';
import { sentences } from '../wording';
import { moment, textOf, verbatim } from '../words/phrase';
import type { ObservedChange } from './observed';
import { say } from './words';

export interface ChangedSetting extends ObservedChange {
  setting: string;
  /** The old value, exact enough to set it again. */
  before: string;
  /** The last time at which it had its old value. */
  lastUnchanged: number;
  /** The codes of the causes that a change in this direction brings about. */
  brings: string[];
}

function unitOf(setting: string, { inBytes = [] }: SettingsSpec): Unit | undefined {
  if (setting.endsWith('_bytes') || inBytes.includes(setting)) return 'bytes';
  return setting.endsWith('_seconds') ? 'seconds' : undefined;
}

/** The old and the new value in their unit, unless rounding would hide the change. */
function shown(before: number, after: number, unit: Unit | undefined): { from: string; to: string } {
  const from = formatValue(before, unit);
  const to = formatValue(after, unit);
  return unit && from !== to ? { from, to } : { from: String(before), to: String(after) };
}

function changesOf(series: MetricSeries, source: number, entities: Entities): ChangedSetting[] {
  const spec = technologyById(series.technology ?? '')?.settings;
  const entity = entities.ownerOf(series);
  if (!spec || !entity) return [];
  const setting = series.name.slice(spec.prefix.length);
  const levelOf = (value: number): number =>
    value === 0 && spec.unlimitedAtZero?.includes(setting) ? Infinity : value;
  const changes = series.times.flatMap((time, index): ChangedSetting[] => {
    const after = series.values[index] ?? NaN;
    const before = series.values[index - 1] ?? after;
    if (before === after) return [];
    const direction = levelOf(after) > levelOf(before) ? 'up' : 'down';
    const harm = spec.harms.find((one) => one.setting === setting && one.bad === direction);
    const unit = unitOf(setting, spec);
    const { from, to } = shown(before, after, unit);
    const params = { name: entity.name, setting, before: from, after: to, time: moment(time) };
    const fact = { kind: 'change', text: say('change.setting', params), series, source, entity, since: time } as const;
    const description = `${setting}: ${from} → ${to}`;
    const lastUnchanged = series.times[index - 1] ?? time;
    const brings = harm?.causes ?? [];
    const exact = unit === 'bytes' && from !== String(before) ? `${from} (${before})` : from;
    return [{ entity, time, kind: 'setting', description, fact, setting, before: exact, lastUnchanged, brings }];
  });
  return changes.length > MAX_SETTING_CHANGES ? [] : changes;
}

export function changedSettings(telemetry: AnyTelemetry[], entities: Entities): ChangedSetting[] {
  const all = telemetry.flatMap(({ metrics = [] }, source) =>
    metrics.filter(({ signal }) => signal === SETTING).flatMap((series) => changesOf(series, source, entities)),
  );
  const repeats = groupBy(all, ({ fact }) => fact.text.en);
  return [...repeats.values()].flatMap((same) => same.slice(0, 1));
}

/**
 * A changed setting is blamed only for a mechanism that it is known to cause, and that began with the change. Otherwise
 * it is only listed as a fact.
 */
export function withSettings(cause: Cause, settings: ChangedSetting[], trouble: Trouble): Cause {
  const own = settings.filter(
    ({ entity, time }) => entity === cause.entity && timingOf(time, 'change', trouble) >= BELIEVED,
  );
  if (!own.length) return cause;
  const facts = [...cause.facts, ...own.map(({ fact }) => fact)];
  const guilty = own.find(
    ({ brings, lastUnchanged }) =>
      brings.includes(cause.code) && cause.since !== null && lastUnchanged <= cause.since + simultaneous(trouble) / 2,
  );
  if (!guilty) return { ...cause, facts };
  const { setting, before, fact } = guilty;
  const params = { name: cause.entity.name, title: verbatim(cause.title), setting, before };
  return {
    ...cause,
    title: textOf(say('change.setting_title', params)),
    reason: sentences(cause.reason, fact.text),
    advice: [{ text: textOf(say('change.setting_advice', params)) }, ...(cause.advice ?? [])],
    facts,
  };
}
