import { technologyById } from '@inquest/catalogue';
import type { Entity, LocalText } from '@inquest/contracts';
import type { Measure } from '../metrics/measures';
import { timingOf, type Trouble } from '../symptom/trouble';
import { timedOut } from '../symptom/downtime';
import type { AnyTelemetry } from '../telemetry';
import type { Entities } from '../topology/entities';
import { moment, textOf } from '../words/phrase';
import type { Cause } from './cause';
import { breachesOf, endOf } from './breaches';
import { say } from './words';

/** Something that could have been read but was not. If it has no entity, it is a whole technology. */
export interface Unexamined {
  entity?: Entity;
  text: LocalText;
}

/** When each series of `up` last fell to zero, if it stayed there until the symptom. */
export function outagesOf(
  measures: Measure[],
  { at, step }: Trouble,
): { measure: Measure; since: number; endedAt?: number }[] {
  return measures
    .filter(({ series }) => series.signal === 'up')
    .flatMap((measure) => {
      const breaches = breachesOf(measure.series, (value) => value === 0);
      const breach = breaches.find(({ until }) => until >= at - 2 * step);
      return breach ? [{ measure, since: breach.since, endedAt: endOf(measure.series, breach, breaches) }] : [];
    });
}

/**
 * An exporter that times out is waiting for its server, so the server is unresponsive. An exporter that refuses
 * connections is itself down, which says nothing about the server.
 */
export function silentExporters(
  measures: Measure[],
  entities: Entities,
  trouble: Trouble,
): { causes: Cause[]; unexamined: Unexamined[] } {
  const causes: Cause[] = [];
  const unexamined: Unexamined[] = [];
  for (const { measure, since, endedAt } of outagesOf(measures, trouble)) {
    const { series, source, owner } = measure;
    const [component] = owner ? [] : entities.reportedBy(series.labels);
    if (!component || ['probe', 'host'].includes(component.layer)) continue;
    const { entity } = component;
    const params = { name: entity.name, since: moment(since) };
    if (!timedOut(series, Math.max(since, trouble.at), measures)) {
      unexamined.push({ entity, text: textOf(say('unexamined.silent', params)) });
      continue;
    }
    const text = say('silent.reason', params);
    causes.push({
      code: `${component.technology.id}.unresponsive`,
      check: 'down',
      entity,
      fault: 'down',
      title: textOf(say('silent.title')),
      reason: textOf(text),
      advice: [{ text: textOf(say('silent.advice', params)) }],
      facts: [{ text, series, source, since, normal: 1, now: 0 }],
      felt: ['slow', 'failing'],
      since,
      endedAt,
      timing: timingOf(since, 'down', trouble),
    });
  }
  return { causes, unexamined };
}

/** The stores, queues and poolers that a source has and did not read. */
export function unreadTechnologies(telemetry: AnyTelemetry[]): Unexamined[] {
  return [...new Set(telemetry.flatMap(({ unread = [] }) => unread))].flatMap((id) => {
    const technology = technologyById(id);
    const isBeneath = technology && ['pooler', 'cache', 'queue', 'store'].includes(technology.entity.layer);
    return isBeneath ? [{ text: textOf(say('unexamined.unread', { technology: technology.title })) }] : [];
  });
}
