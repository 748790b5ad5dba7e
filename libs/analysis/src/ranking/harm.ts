import type { Entity } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import type { Cause } from '../causes/cause';
import { entryOf, groupBy, highest } from '../collections';
import type { Signal } from '../metrics/signals';
import { isInWindow } from '../symptom/trouble';
import type { Route } from './dependencies';
import { isBusyProcess } from './echoes';
import type { Observations } from './observations';

/**
 * These multiply the strength of a route through an entity whose requests are healthy, and through one where only a
 * dependency is unhealthy.
 */
const UNHARMED = 0.35;
const HARMED_BENEATH = 0.85;
/** The share of its requests that something is taken to lose if it is down, or if few of them end. */
const UNFINISHED = 0.6;
/**
 * An anomaly of this certainty shows that requests are affected. The bar is low, because a mistake here only keeps a
 * cause under consideration.
 */
const HARMED = 0.25;
/** A delay of under this share of the symptom's does not account for it. */
const SLIGHT = 0.03;

/** Says whose requests are measured, and which of them went bad. */
export class Harm {
  private readonly bad: Map<Entity, Anomaly[]>;
  private readonly measured: Map<Entity, Signal[]>;
  /** Far fewer of their requests end than before. */
  private readonly starved: Set<Entity>;
  private readonly routes = new Map<Entity, Map<Entity, Route>>();

  constructor(
    private readonly observations: Observations,
    private readonly causes: Cause[],
  ) {
    const { anomalies, signals, window } = observations;
    const isHarm = (anomaly: Anomaly): boolean => {
      const { category, certainty, attribution } = anomaly;
      return (
        ['latency', 'errors', 'down', 'behaviour'].includes(category) &&
        attribution !== 'outbound' &&
        !anomaly.warmingUp &&
        certainty >= HARMED &&
        isInWindow(anomaly, window)
      );
    };
    this.bad = groupBy(anomalies.filter(isHarm), ({ entity }) => entity);
    const hasFallen = (anomaly: Anomaly): boolean =>
      anomaly.category === 'traffic' &&
      anomaly.certainty >= HARMED &&
      isInWindow(anomaly, window) &&
      anomaly.describe().direction === 'down';
    this.starved = new Set(anomalies.filter(hasFallen).map(({ entity }) => entity));
    this.measured = groupBy(
      signals.filter(({ role }) => role.category === 'latency'),
      ({ entity }) => entity,
    );
  }

  /**
   * The routes by which trouble could have reached an entity. Trouble seldom passes through a service without showing
   * in its metrics.
   */
  routesFrom(start: Entity): Map<Entity, Route> {
    const { dependencies, graph, entities } = this.observations;
    const passes = (to: Entity, via: Entity): number => {
      if (entities.layerOf(to) === 'proxy') return 1;
      if (this.bad.has(to) && !graph.calleesOf(via).has(to) && this.isWellBeside(to, start)) return UNHARMED;
      if (this.reaches(to))
        return entities.layerOf(via) === 'proxy' && to.kind === 'service' ? this.shareOf(to, via) : 1;
      return [...graph.calleesOf(to)].some((callee) => this.bad.has(callee)) ? HARMED_BENEATH : UNHARMED;
    };
    return entryOf(this.routes, start, () => dependencies.from(start, passes));
  }

  /** Whether nothing shows that a service's requests suffer, but for a delay far smaller than that of the alerting one. */
  isWellBeside(service: Entity, start: Entity): boolean {
    const own = this.bad.get(service) ?? [];
    if (service.kind !== 'service' || this.starved.has(service) || this.rejectsRequests(service)) return false;
    const delay = highest(this.bad.get(start) ?? [], ({ category, excess = 0 }) =>
      category === 'latency' ? excess : 0,
    );
    return own.every(({ category, excess = Infinity }) => category === 'latency' && excess < SLIGHT * delay);
  }

  /**
   * How many of an entity's requests per second go badly. A delay of one second counts as a failure. Returns undefined
   * if that is not known.
   */
  private badRequestRate(entity: Entity): number | undefined {
    const rate = this.observations.traffic.rateOf(entity);
    const isDown = this.causes.some((cause) => cause.entity === entity && cause.check === 'down');
    const share = Math.min(
      1,
      highest(this.bad.get(entity) ?? [], ({ excess = 1 }) => excess),
    );
    return rate && rate * Math.max(share, isDown || this.starved.has(entity) ? UNFINISHED : 0);
  }

  /** A proxy's trouble comes from its back ends, and mostly from the one with the most bad requests. */
  private shareOf(service: Entity, proxy: Entity): number {
    const { dependencies } = this.observations;
    const most = highest(dependencies.of(proxy), ({ to }) =>
      to.kind === 'service' ? (this.badRequestRate(to) ?? 0) : 0,
    );
    const own = this.badRequestRate(service);
    return own === undefined || !most ? 1 : Math.max(UNHARMED, own / most);
  }

  /** False only where its requests are timed and show nothing. A request that is refused or never ends is not timed. */
  private reaches(entity: Entity): boolean {
    return !this.measured.has(entity) || this.suffers(entity);
  }

  suffers(entity: Entity): boolean {
    return this.bad.has(entity) || this.starved.has(entity) || this.rejectsRequests(entity);
  }

  private rejectsRequests(entity: Entity): boolean {
    return this.causes.some((cause) => cause.entity === entity && ['down', 'limit', 'mismatch'].includes(cause.check));
  }

  /** Whether the replicas that a cause names are the ones whose requests went bad, as far as that can be told. */
  isOn({ entity, replicas = [] }: Pick<Cause, 'entity' | 'replicas'>): boolean {
    const hurt = (this.bad.get(entity) ?? []).filter(({ client }) => !client).flatMap(({ replica }) => replica ?? []);
    return (
      this.bad.has(entity) && (!hurt.length || !replicas.length || hurt.every((replica) => replicas.includes(replica)))
    );
  }

  /** Whether the requests of these entities are timed, and neither take longer nor fail to end. */
  showsNoWaiting(path: Entity[]): boolean {
    const waits = (entity: Entity): boolean =>
      this.starved.has(entity) || (this.bad.get(entity) ?? []).some(({ category }) => category === 'latency');
    return path.some((entity) => this.measured.has(entity)) && !path.some(waits);
  }

  isStarved(entity: Entity): boolean {
    return this.starved.has(entity);
  }

  isBusy(entity: Entity): boolean {
    return this.causes.some((cause) => cause.entity === entity && isBusyProcess(cause) && cause.timing >= 0.5);
  }

  isConfined({ entity, partial, replicas = [] }: Cause): boolean {
    const isElsewhere = ({ client, replica, certainty }: Anomaly): boolean =>
      !client && certainty >= 0.5 && !replicas.includes(replica ?? '');
    return Boolean(partial) && !(this.bad.get(entity) ?? []).some(isElsewhere);
  }
}
