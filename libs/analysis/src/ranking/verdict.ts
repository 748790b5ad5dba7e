import { LAYERS } from '@inquest/catalogue';
import type { Entity } from '@inquest/contracts';
import type { Cause } from '../causes/cause';
import { best, compareText, groupBy, highest } from '../collections';
import { compareEntities } from '../topology/places';
import { fits } from '../topology/places';
import { entitiesAt } from '../topology/peers';
import { CONNECTED, type Route } from './dependencies';
import { explains, type Relation } from './echoes';
import type { Observations } from './observations';
import { Harm } from './harm';
import { scoreOf, WEAK } from './scores';

/** A mechanism, with its score and the evidence that links it to the alert. */
export interface Judgement {
  cause: Cause;
  /** From 0 to 1. */
  score: number;
  /** From what the alert is about down to the cause. */
  route?: Route;
  /** The other mechanisms that it accounts for. */
  echoes: Cause[];
  /** A restart or a release of the same entity, just before. */
  change?: Cause;
}

/** A cause under this score explains no other. */
const EXPLAINS = 0.3;
/** An edge of this strength is more than assumed. */
const SURELY_CONNECTED = 0.9;
/** How sure it is that a worker takes its work from a given queue. */
const MAY_CONSUME = 0.85;
/** Only this many causes are compared, because each is compared with every other. */
const MAX_COMPARED = 150;
/** Among the mechanisms on one entity, the most informative comes first. */
const CHECK_ORDER = [
  'expiry',
  'mismatch',
  'surge',
  'amplification',
  'contention',
  'slow_operation',
  'leak',
  'stall',
  'limit',
  'down',
  'backlog',
  'change',
];

/** The entities that show the symptom: the alert's own or, if it names none, those that users reach first. */
function startsOf({ own, name, entities }: Observations, harm: Harm, causes: Cause[]): Entity[] {
  const measured = causes.filter((cause) => cause.measured).map(({ entity }) => entity);
  if (own.length || name) return [...new Set([...own, ...measured])];
  const inScope = entities.all.filter((entity) => fits(entity.labels, entities.home));
  return [
    ...measured,
    ...inScope.filter(
      (entity) => ['probe', 'proxy', 'service'].includes(entities.layerOf(entity)) && harm.isOn({ entity }),
    ),
  ];
}

function routesOf(starts: Entity[], harm: Harm): Map<Entity, Route> {
  const routes = new Map<Entity, Route>();
  for (const start of starts) {
    for (const [entity, route] of harm.routesFrom(start)) {
      if (route.strength > (routes.get(entity)?.strength ?? 0)) routes.set(entity, route);
    }
  }
  return routes;
}

/** How surely `upper` depends on `lower`. A queue depends on its consumers, which are seldom known. */
function supportOf(lower: Cause, upper: Cause, { dependencies, entities }: Observations, harm: Harm): number {
  const strengthOf = (from: Entity, to: Entity): number =>
    // Load passes through a service without hurting it.
    (upper.check === 'surge' ? dependencies.from(from) : harm.routesFrom(from)).get(to)?.strength ?? 0;
  if (upper.check !== 'backlog' || entities.layerOf(upper.entity) !== 'queue')
    return strengthOf(upper.entity, lower.entity);
  const consumers = dependencies.consumersOf(upper.entity).filter(() => lower.entity !== upper.entity);
  return MAY_CONSUME * highest(consumers, (consumer) => strengthOf(consumer, lower.entity));
}

function relationOf(cause: Cause, echo: Cause, observations: Observations, harm: Harm): Relation {
  const { entities, trouble, graph } = observations;
  const isSurelyBelow = supportOf(cause, echo, observations, harm) >= SURELY_CONNECTED;
  const isMonitoredStore = (callee: Entity): boolean => entities.componentOf(callee)?.layer === 'store';
  return {
    isBelow: supportOf(cause, echo, observations, harm) >= CONNECTED,
    isAbove: supportOf(echo, cause, observations, harm) >= CONNECTED,
    layers: [entities.layerOf(cause.entity), entities.layerOf(echo.entity)],
    confined: [harm.isConfined(cause), harm.isConfined(echo)],
    isSurelyBelow,
    usesAnotherStore:
      !isSurelyBelow &&
      !graph.below(echo.entity).has(cause.entity) &&
      [...graph.calleesOf(echo.entity)].some(isMonitoredStore),
    isBusy: [harm.isBusy(cause.entity), harm.isBusy(echo.entity)],
    isAlias: observations.dependencies.isBarePool(echo.entity),
    hasUsualLoad:
      entities.layerOf(cause.entity) === 'cache' &&
      observations.dependencies.hasUsualLoad(echo.entity, cause.since, trouble.at + trouble.step),
    isNoLater: (cause.since ?? -Infinity) <= (echo.since ?? Infinity) + trouble.step,
  };
}

/**
 * Removes each echo, which is a cause that another cause explains. The explaining cause inherits its score, as far as
 * its timing and edges allow.
 */
function withoutEchoes(all: Judgement[], observations: Observations, harm: Harm): Judgement[] {
  const claimOf = ({ cause, score, route }: Judgement, echo: Judgement): number => {
    if (cause === echo.cause) return 0;
    const relation = relationOf(cause, echo.cause, observations, harm);
    if (!explains(cause, echo.cause, relation)) return 0;
    // Any service may be assumed to use a store. So a stalled service explains the store's trouble only if it is known
    // to be on the alert's route.
    const isStalledNeighbour =
      cause.check === 'stall' &&
      relation.layers[0] === 'service' &&
      relation.layers[1] !== 'host' &&
      cause.entity !== echo.cause.entity;
    const isOnTheWay = harm.suffers(cause.entity) && route !== undefined && (!route.assumed || score >= echo.score);
    if (isStalledNeighbour && echo.cause.check !== 'backlog' && !isOnTheWay) return 0;
    const isDirect = cause.entity === echo.cause.entity || cause.victims?.length;
    const edge = isDirect
      ? 1
      : Math.max(supportOf(cause, echo.cause, observations, harm), supportOf(echo.cause, cause, observations, harm));
    const inherited = echo.score * cause.timing * edge * (cause.weak ? Math.sqrt(WEAK) : 1);
    return Math.max(score, inherited);
  };
  const standing = new Set(all);
  // The list is walked twice, so that a chain of echoes is followed to its end in any order.
  for (const echo of [...all, ...all]) {
    if (!standing.has(echo) || echo.score <= 0) continue;
    // When two causes could explain each other, the caller's wins, because only it explains why both happen.
    const isUndone = (other: Judgement): boolean =>
      relationOf(echo.cause, other.cause, observations, harm).isAbove &&
      echo.cause.entity !== other.cause.entity &&
      claimOf(echo, other) >= EXPLAINS;
    const explainer = best(
      [...standing].filter((other) => claimOf(other, echo) >= Math.max(EXPLAINS, echo.score / 2) && !isUndone(other)),
      (other) => claimOf(other, echo),
    );
    if (!explainer) continue;
    explainer.score = claimOf(explainer, echo);
    explainer.echoes.push(echo.cause, ...echo.echoes);
    standing.delete(echo);
  }
  return [...standing];
}

/**
 * An alert may fire long after the weak state that it measures began. A cause that began together with that state gets
 * the same timing.
 */
function redated(causes: Cause[], { trouble }: Observations): Cause[] {
  const vague = causes.filter(({ measured, weak }) => measured && weak);
  return causes.map((cause) => {
    const twin = vague.find(
      ({ entity, since }) =>
        entity === cause.entity && since && cause.since && Math.abs(since - cause.since) <= trouble.step,
    );
    return twin && twin.timing > cause.timing ? { ...cause, timing: twin.timing } : cause;
  });
}

/** Ranks the mechanisms: one for each entity, the likeliest first. See docs/how-it-works.md. */
export function judge(causes: Cause[], observations: Observations): Judgement[] {
  const { entities } = observations;
  const timely = redated(causes, observations).filter(({ timing }) => timing >= 0.05);
  const harm = new Harm(observations, timely);
  const starts = startsOf(observations, harm, timely);
  const routes = routesOf(starts, harm);
  // A failing probe is the cause only if nothing that is monitored could be.
  const isBehind = (entity: Entity): boolean =>
    entities.layerOf(entity) !== 'probe' &&
    (harm.isOn({ entity }) || timely.some((cause) => cause.entity === entity) || routes.get(entity)?.assumed === false);
  const isBareProbe = ({ entity, check }: Cause): boolean => check === 'down' && entities.layerOf(entity) === 'probe';
  const hasLeads =
    [...routes.keys()].some(isBehind) ||
    starts.some((start) =>
      entitiesAt(start.name, entities.all, entities).some((there) => entities.layerOf(there) !== 'probe'),
    );
  const all = timely
    .filter((cause) => !(hasLeads && isBareProbe(cause)))
    .map((cause): Judgement => {
      const route = routes.get(cause.entity);
      return { cause, route, score: scoreOf(cause, route, { observations, harm, starts }), echoes: [] };
    });
  const strongest = all.sort((a, b) => b.score - a.score).slice(0, MAX_COMPARED);
  const standing = withoutEchoes(strongest, observations, harm).filter(({ score }) => score > 0);

  // A replica's own series say more than a balancer's view of it.
  const isSecondHand = ({ facts }: Cause): boolean => Boolean(facts[0]?.series?.labels.slot);
  const merit = ({ cause, score }: Judgement): number =>
    score * (cause.check === 'change' ? WEAK : 1) -
    (CHECK_ORDER.indexOf(cause.check) + Number(isSecondHand(cause)) / 2) / 1000;
  const depthOf = ({ cause }: Judgement): number => LAYERS.indexOf(entities.layerOf(cause.entity));
  return [...groupBy(standing, ({ cause }) => cause.entity).values()]
    .flatMap((own) => {
      const lead = best(own, merit);
      const change = best(
        own.filter(({ cause }) => cause.check === 'change' && cause.timing >= 0.5),
        merit,
      )?.cause;
      return lead
        ? [{ ...lead, change: lead.cause.check === 'change' || lead.cause.check === 'down' ? undefined : change }]
        : [];
    })
    .sort(
      (a, b) =>
        Math.round(1e6 * (b.score - a.score)) ||
        depthOf(b) - depthOf(a) ||
        compareEntities(a.cause.entity, b.cause.entity) ||
        compareText(a.cause.code, b.cause.code),
    );
}
