import type { Analysis, Entity, LocalText } from '@inquest/contracts';
import { best } from '../collections';
import { between } from '../curves';
import { isWorthShowing } from '../fault-names';
import type { Investigation } from '../investigate';
import type { Signal } from '../metrics/signals';
import { statisticOf } from '../metrics/text';
import type { Observations } from '../ranking/observations';
import { isInWindow } from '../symptom/trouble';
import { sentences } from '../wording';
import { amount, textOf, type Worded } from '../words/phrase';
import { say } from './words';

/** The worst value of one kind that an entity's own requests show in the window. */
function worstOf(
  entity: Entity,
  category: 'errors' | 'latency',
  { signals, window, trouble }: Observations,
): { signal: Signal; value: number } | undefined {
  const units = category === 'errors' ? ['ratio', 'percent'] : ['seconds'];
  const readings = signals
    .filter((signal) => signal.entity === entity && !signal.client && signal.attribution === 'served')
    .filter(({ role }) => role.category === category && !role.inverted && units.includes(role.unit))
    .flatMap((signal) =>
      between(signal, window.from - 2 * trouble.step, window.to).values.map((value) => ({
        signal,
        value: value * signal.role.factor,
      })),
    );
  return best(readings, ({ value }) => value);
}

/** What an entity's own requests show, of each kind that has not moved. */
export function steadyRequestsOf(entity: Entity, observations: Observations): Worded[] {
  const { name } = entity;
  return (['errors', 'latency'] as const).flatMap((category) => {
    const hasMoved = observations.anomalies.some(
      (anomaly) =>
        anomaly.entity === entity && anomaly.category === category && isInWindow(anomaly, observations.window),
    );
    const worst = hasMoved ? undefined : worstOf(entity, category, observations);
    if (!worst) return [];
    const value = amount(worst.value, worst.signal.role.unit);
    if (category === 'errors') return say(worst.value ? 'normal.errors' : 'normal.no_errors', { name, value });
    const statistic = statisticOf(worst.signal);
    return say('normal.latency', { name, value: statistic ? say('requests.statistic', { value, statistic }) : value });
  });
}

/** What was read in the window and showed nothing, so that a reader need not look there again. */
export function foundNormal(
  { observations, causes }: Investigation,
  { suspects, unexamined, condition }: Omit<Analysis, 'gaps'>,
): LocalText[] {
  const { own, signals, anomalies, entities, window } = observations;
  const current = signals.filter(({ times, client }) => !client && (times.at(-1) ?? 0) >= window.from);
  if (current.length === 0) return [];
  const troubled = new Set([
    ...causes.filter(({ timing }) => timing > 0).map(({ entity }) => entity.name),
    ...anomalies.filter((anomaly) => isInWindow(anomaly, window)).map(({ entity }) => entity.name),
    ...suspects.filter(isWorthShowing).map(({ name }) => name),
    ...own.map(({ name }) => name),
  ]);
  const [asked] = own;
  const beneath = new Set(asked ? observations.dependencies.of(asked).map(({ to }) => to) : []);
  const components = unexamined?.length ? [] : entities.components.all;
  const read = new Set([...components, ...current].map(({ entity }) => entity));
  const names = [...read]
    .filter(({ name, kind }) => !troubled.has(name) && kind !== 'endpoint')
    .sort((a, b) => Number(beneath.has(b)) - Number(beneath.has(a)))
    .map(({ name }) => name);
  const requests = asked && condition?.state !== 'recovered' ? steadyRequestsOf(asked, observations) : [];
  return [
    ...(requests.length ? [sentences(...requests)] : []),
    ...(names.length ? [textOf(say('normal.others', { names: [...new Set(names)] }))] : []),
  ];
}
