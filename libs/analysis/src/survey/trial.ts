import { asTechnology, type CustomCheck } from '@inquest/catalogue';
import type { CheckTrial, Entity } from '@inquest/contracts';
import { checkContextOf } from '../causes/check-context';
import { technologyCauses } from '../causes/technology-causes';
import { groupBy } from '../collections';
import { between } from '../curves';
import { investigate } from '../investigate';
import type { Measure } from '../metrics/measures';
import type { Trouble } from '../symptom/trouble';
import type { AnyInput } from '../telemetry';
import { MINUTE } from '../window';
import { iso } from '../wording';
import { textOf } from '../words/phrase';

type Trial = Pick<CheckTrial, 'signals' | 'sightings' | 'gaps'>;

const MAX_LEVELS = 10;
const MAX_SIGHTINGS = 50;
/** The start of the hour gives the usual levels. */
const BASELINE = 5 * MINUTE;

function levelsOf(measures: Measure[]): Trial['signals'][number]['levels'] {
  const byEntity = groupBy(measures, ({ owner, callee }) => (callee ?? owner)?.name);
  return [...byEntity].slice(0, MAX_LEVELS).flatMap(([entity, own]) => {
    const values = own.flatMap(({ series }) => series.values).sort((a, b) => a - b);
    return entity ? [{ entity, lowest: values[0] ?? 0, highest: values.at(-1) ?? 0 }] : [];
  });
}

/** Runs the engine's own test for each minute, as if an alert had fired then. */
function sightingsOf(measures: Measure[], usual: Trouble, from: number, to: number): Trial['sightings'] {
  const sightings: Trial['sightings'] = [];
  let open: { entity: Entity; since: number; sighting: Trial['sightings'][number] }[] = [];
  for (let at = from + BASELINE; at <= to && sightings.length < MAX_SIGHTINGS; at += MINUTE) {
    const onset = Math.min(at, ...open.map(({ since }) => since));
    const trouble = { ...usual, confirmed: true, dated: true, earliest: onset - MINUTE, latest: onset, at };
    const checkContext = checkContextOf(measures, { trouble, wasTroubled: () => false, isAlertOn: () => false });
    const known = measures.map((measure) => ({
      ...measure,
      series: { ...measure.series, ...between(measure.series, -Infinity, at) },
    }));
    open = technologyCauses(known, checkContext).map(({ code, entity, since, reason }) => {
      const earlier = open.find((one) => one.entity === entity && one.sighting.code === code);
      if (earlier) {
        earlier.sighting.to = iso(at);
        return earlier;
      }
      const sighting = { code, entity, from: iso(since ?? from), to: iso(at), sentence: textOf(reason) };
      sightings.push(sighting);
      return { entity, since: since ?? at, sighting };
    });
  }
  return sightings.slice(0, MAX_SIGHTINGS);
}

/** What a check reads in some telemetry, and when its causes would have been seen. */
export function tryCheck(input: AnyInput, check: CustomCheck, from: number, to: number): Trial {
  const { id, signals } = asTechnology(check);
  const { observations } = investigate(input);
  const measures = observations.measures.filter(({ technology }) => technology.id === id);
  return {
    signals: Object.entries(signals).map(([signal, { name, unit }]) => {
      const own = measures.filter(({ series }) => series.signal === signal);
      return { id: signal, name, unit, seriesCount: own.length, levels: levelsOf(own) };
    }),
    sightings: sightingsOf(measures, observations.trouble, from, to),
    gaps: input.telemetry.flatMap(({ gaps = [] }) => gaps.filter(({ technology }) => technology === id).map(textOf)),
  };
}
