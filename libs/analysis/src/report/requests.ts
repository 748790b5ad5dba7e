import type { LocalText, Unit } from '@inquest/contracts';
import type { Anomaly, Category } from '../anomaly';
import { best } from '../collections';
import { BELIEVED } from '../symptom/trouble';
import { nameOf } from '../wording';
import { amount, moment, type Worded } from '../words/phrase';
import { say } from './words';

const PLAIN_UNITS: Partial<Record<Category, Unit[]>> = {
  errors: ['ratio', 'percent'],
  latency: ['seconds', 'milliseconds'],
};
/** A replica's figure stands for the service if every other's is within this factor of it. */
const ALIKE = 1.5;

const levelOf = (anomaly: Anomaly): number => anomaly.describe().now ?? 0;

/** The same shift on each replica that has it. */
function twinsOf({ entity, client, signal, category }: Anomaly, all: Anomaly[]): Anomaly[] {
  return all.filter(
    (other) =>
      other.entity === entity && other.client === client && other.signal === signal && other.category === category,
  );
}

export const onWorstReplica = (anomaly: Anomaly, all: Anomaly[]): Anomaly =>
  best(
    twinsOf(anomaly, all).filter(({ certainty }) => certainty >= BELIEVED),
    levelOf,
  ) ?? anomaly;

/** Whether one replica's figure holds for the service, is the worst of several, or is that replica's alone. */
function reachOf(anomaly: Anomaly, replicas: number, all: Anomaly[]): 'all' | 'worst' | 'one' {
  if (!anomaly.replica || replicas <= 1) return 'all';
  const twins = twinsOf(anomaly, all);
  if (new Set(twins.map(({ replica }) => replica)).size < replicas) return 'one';
  const level = levelOf(anomaly);
  const factors = twins.map((twin) => levelOf(twin) / level);
  if (factors.every((factor) => factor <= ALIKE && factor >= 1 / ALIKE)) return 'all';
  return factors.every((factor) => factor <= 1) ? 'worst' : 'one';
}

/** Describes the requests as part of a sentence:  "55% of the requests to payment fail, against 0% before". */
export function clauseOf(anomaly: Anomaly, all: Anomaly[]): Worded | undefined {
  const { entity, client, category, replica } = anomaly;
  const { requests, normal, now, unit } = anomaly.describe();
  if (!requests || normal === undefined || !now || !unit || !PLAIN_UNITS[category]?.includes(unit)) return undefined;
  const { statistic, until, replicas } = requests;
  // The replica is that of whoever measured.
  const measurer = nameOf(client ?? entity);
  const reach = reachOf(anomaly, replicas, all);
  const who = reach === 'one' ? say('requests.replica', { name: measurer, replica }) : measurer;
  const value = reach === 'worst' ? say('requests.up_to', { value: amount(now, unit) }) : amount(now, unit);
  const params = {
    requests: client ? say('requests.from', { client: who, name: nameOf(entity) }) : say('requests.to', { name: who }),
    now: statistic ? say('requests.statistic', { value, statistic }) : value,
    usual: amount(normal, unit),
  };
  if (category === 'errors') return say(until ? 'requests.failed' : 'requests.fail', params);
  return say(until ? 'requests.took' : 'requests.take', params);
}

/** An anomaly in the plainest words that it has. */
export function sentenceOf(anomaly: Anomaly, all: Anomaly[]): LocalText {
  const { text, requests } = anomaly.describe();
  const clause = clauseOf(anomaly, all);
  if (!clause) return text;
  const since = moment(anomaly.onset);
  return requests?.until
    ? say('requests.between', { since, until: moment(requests.until), clause })
    : say('requests.since', { since, clause });
}
