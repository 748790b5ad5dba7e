import { subjectOf } from '@inquest/catalogue';
import type { Entity } from '@inquest/contracts';
import { best } from '../collections';
import type { AnyInput } from '../telemetry';
import { type Entities, isMachine } from './entities';
import { compareEntities } from './places';
import { plainWords, shortName, wordsOf } from './words';

/** Whom an alert or a question is about. */
export interface Party {
  /** The service that shows the symptom, if the telemetry knows it. */
  subject: Entity | undefined;
  /** That service, and the machine that the alert names. */
  own: Entity[];
  /** Set even if the telemetry knows nothing by this name. Unset for an alert about the system as a whole. */
  name: string | undefined;
}

function namedIn(prose: string, entities: Entities): Entity | undefined {
  const text = ` ${wordsOf(`${prose} ${plainWords(prose)}`).join(' ')} `;
  const matchLength = ({ name }: Entity): number =>
    [wordsOf(name).join(' '), shortName(name)].find((words) => text.includes(` ${words} `))?.length ?? 0;
  const named = best(entities.all.filter(matchLength).sort(compareEntities), matchLength);
  if (!named) return undefined;
  const mentions = ({ labels }: Entity): number =>
    Object.values(labels).filter((label) => text.includes(` ${wordsOf(label).join(' ')} `)).length;
  const placed = entities.named(named.name).filter(mentions).sort(compareEntities);
  return best(placed, mentions) ?? entities.get(named.name);
}

/** By the service that was given, by the alert's labels, or else by the names in `prose`. */
export function partyIn({ service, alert }: AnyInput, prose: string, entities: Entities): Party {
  const { candidates, machine, isProbe } = subjectOf(alert?.labels ?? {}, {
    service: service ?? alert?.service,
    ownerOfPod: entities.ownerOfPod,
  });
  const labelled = entities.serviceAmong(candidates);
  const subject =
    labelled && entities.named(labelled).length
      ? entities.peer(labelled, entities.home)
      : namedIn(labelled ?? (machine ? '' : prose), entities);
  const machines = machine ? entities.named(machine).filter(isMachine) : [];
  return {
    subject,
    own: [...(subject ? [subject] : []), ...machines],
    name: isProbe ? undefined : (subject?.name ?? machines[0]?.name ?? labelled ?? machine),
  };
}
