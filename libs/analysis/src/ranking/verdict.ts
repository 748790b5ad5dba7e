import { LAYERS } from '@inquest/catalogue';
import type { Entity } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import type { Cause } from '../causes/cause';
import { best, compareText, entryOf, groupBy, highest } from '../collections';
import type { Signal } from '../metrics/signals';
import type { Dependencies, Route } from './dependencies';
import { compareEntities, fits, isMachine } from '../topology/entities';
import { entitiesAt } from '../topology/peers';
import type { Context } from './candidates';
import { explains, isBusyProcess, type Relation } from './echoes';
import { isInWindow, type Trouble } from '../symptom/trouble';

/** A mechanism, and the case for it. */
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

export interface Evidence extends Context {
  trouble: Trouble;
  anomalies: Anomaly[];
  signals: Signal[];
  dependencies: Dependencies;
  /** The service to which the requests alone lead, if they clearly lead to one. */
  located: Entity | undefined;
}

/** What is left of a cause's score if its signs often have other reasons, */
const WEAK = 0.62;
/** if it is on a host or is a bare change, which come last, */
const LAST_RESORT = 0.85;
const BARE_CHANGE = 0.7;
/** if it would not be felt as the alert says, though the requests show that too, or not at all, */
const OTHER_COMPLAINT = { shown: 0.8, unseen: 0.45 };
/** if it first of all makes requests wait, and none on the way to it does, */
const NOBODY_WAITS = 0.55;
/** if the way to it leads through a service whose requests are well, or a call that its caller finds well, */
const UNHARMED = 0.35;
/** and if the requests lead to another service. */
const BESIDE_THE_TRAIL = 0.55;
/** A cause under this score explains no other. */
const EXPLAINS = 0.3;
/** An edge under this strength puts nothing beneath anything. */
const CONNECTED = 0.45;
const SURELY_CONNECTED = 0.9;
/** How sure it is that a worker takes its work from a given queue. */
const MAY_CONSUME = 0.85;
/** An anomaly of this certainty shows that requests are not well. Being wrong about that only keeps a cause in the running. */
const HARMED = 0.25;
/** A target that has been down this long is trouble, even if no request shows it. A restart is over sooner. */
const LASTING_OUTAGE = 90_000;
/** Causes are compared in pairs, so only this many are. */
const MAX_COMPARED = 150;
/** On one entity, the mechanism that says most comes first. */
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

/** Says whose requests are measured, and which of them went bad. */
class Harm {
  private readonly bad: Map<Entity, Anomaly[]>;
  private readonly measured: Map<Entity, Signal[]>;
  /** Far fewer of their requests end than before. */
  private readonly starved: Set<Entity>;
  private readonly routes = new Map<Entity, Map<Entity, Route>>();

  constructor(
    private readonly evidence: Evidence,
    private readonly causes: Cause[],
  ) {
    const { anomalies, signals, window } = evidence;
    const isHarm = (anomaly: Anomaly): boolean => {
      const { family, certainty, scope } = anomaly;
      return (
        ['latency', 'errors', 'down', 'behaviour'].includes(family) &&
        scope !== 'outbound' &&
        !anomaly.warmingUp &&
        certainty >= HARMED &&
        isInWindow(anomaly, window)
      );
    };
    this.bad = groupBy(anomalies.filter(isHarm), ({ entity }) => entity);
    const hasFallen = (anomaly: Anomaly): boolean =>
      anomaly.family === 'traffic' &&
      anomaly.certainty >= HARMED &&
      isInWindow(anomaly, window) &&
      anomaly.describe().direction === 'down';
    this.starved = new Set(anomalies.filter(hasFallen).map(({ entity }) => entity));
    this.measured = groupBy(
      signals.filter(({ role }) => role.family === 'latency'),
      ({ entity }) => entity,
    );
  }

  /** The ways by which trouble could have come up to an entity. It seldom passes through something without a trace. */
  routesFrom(start: Entity): Map<Entity, Route> {
    const { dependencies, graph, entities } = this.evidence;
    const passes = (to: Entity): number => {
      if (entities.layerOf(to) === 'proxy' || this.reaches(to)) return 1;
      return [...graph.calleesOf(to)].some((callee) => this.bad.has(callee)) ? LAST_RESORT : UNHARMED;
    };
    return entryOf(this.routes, start, () => dependencies.from(start, passes));
  }

  /** False only where its requests are timed and show nothing. A request that is refused or never ends is not timed. */
  private reaches(entity: Entity): boolean {
    const turnsAway = (cause: Cause): boolean =>
      cause.entity === entity && ['down', 'limit', 'mismatch'].includes(cause.check);
    return (
      !this.measured.has(entity) || this.bad.has(entity) || this.starved.has(entity) || this.causes.some(turnsAway)
    );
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
      this.starved.has(entity) || (this.bad.get(entity) ?? []).some(({ family }) => family === 'latency');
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

/** The entities that show the symptom: the alert's own or, if it names none, those that users reach first. */
function startsOf({ own, name, entities }: Evidence, harm: Harm, causes: Cause[]): Entity[] {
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

function fitOf({ felt }: Cause, { complaints, alsoShown }: Trouble): number {
  if (felt.some((complaint) => complaints.includes(complaint))) return 1;
  if (!felt.length) return 0;
  return felt.some((complaint) => alsoShown.includes(complaint)) ? OTHER_COMPLAINT.shown : OTHER_COMPLAINT.unseen;
}

/** The case for a cause by itself: its time, its tie to the alert, and whether it would be felt as the alert says. */
function scoreOf(cause: Cause, route: Route | undefined, starts: Entity[], evidence: Evidence, harm: Harm): number {
  const { trouble, entities, located, dependencies, topic } = evidence;
  const { entity, check, timing } = cause;
  if (cause.measured) return timing;
  const isOwn = starts.includes(entity);
  const breaksOwn = cause.victims?.some((victim) => starts.some(({ name }) => name === victim.name));
  // A state of an object has no onset, and needs no symptom.
  const isState = cause.since === null && timing > 0;
  const isAnywhere = topic === 'anything' && fits(entity.labels, entities.home);
  // A failing probe does not fill a disk, so under an alert about a state, an object's fault must be of that kind.
  if (cause.ofObject && topic instanceof RegExp && !topic.test(cause.code.replace(/[._]/g, ' '))) return 0;
  if (!trouble.confirmed && !isState) {
    const hasLasted = check === 'down' && trouble.at - (cause.since ?? 0) >= LASTING_OUTAGE;
    const isAskedAbout = isOwn && entities.layerOf(entity) !== 'service' && check !== 'change';
    return (hasLasted && (isOwn || isAnywhere)) || isAskedAbout ? timing * (cause.weak ? WEAK : LAST_RESORT) : 0;
  }
  // Under an alert about a state, such as memory or a backlog, a cause elsewhere counts only if it explains that state.
  const isAboutRequests =
    topic === 'requests' || topic === 'anything' || (topic === 'unknown' && trouble.alsoShown.length > 0);
  if (!isAboutRequests && !isOwn && !breaksOwn) return 0;
  // A change convicts only if what changed is what hurts.
  if (check === 'change' && !harm.isOn(cause)) return 0;
  const cutsOff =
    check === 'down' &&
    entity.kind === 'proxy' &&
    starts.some((start) => harm.isStarved(start) && dependencies.from(entity).has(start));
  const tie = breaksOwn || cutsOff || (isState && isAnywhere) || cause.inQuestion ? 1 : (route?.strength ?? 0);
  const isOffTheTrail =
    located &&
    check !== 'surge' &&
    !starts.includes(located) &&
    ((dependencies.from(located).get(entity)?.strength ?? 0) < CONNECTED ||
      (route?.assumed && check === 'stall' && isMachine(entity)));
  const factors = [
    cause.weak ? WEAK : 1,
    entities.layerOf(entity) === 'host' ? LAST_RESORT : 1,
    check === 'change' && !harm.isConfined(cause) ? BARE_CHANGE : 1,
    cause.felt[0] === 'slow' &&
    check !== 'change' &&
    isAboutRequests &&
    !trouble.complaints.includes('slow') &&
    harm.showsNoWaiting(route?.path ?? [])
      ? NOBODY_WAITS
      : 1,
    isAboutRequests ? fitOf(cause, trouble) : LAST_RESORT,
    isOffTheTrail && !(check === 'down' && entities.layerOf(entity) === 'service') ? BESIDE_THE_TRAIL : 1,
  ];
  return factors.reduce((score, factor) => score * factor, tie * timing);
}

/** How surely the second stands on the first. A queue stands on its consumers, which are seldom known. */
function supportOf(lower: Cause, upper: Cause, { dependencies, entities }: Evidence, harm: Harm): number {
  const strengthOf = (from: Entity, to: Entity): number =>
    // Load passes through a service without hurting it.
    (upper.check === 'surge' ? dependencies.from(from) : harm.routesFrom(from)).get(to)?.strength ?? 0;
  if (upper.check !== 'backlog' || entities.layerOf(upper.entity) !== 'queue')
    return strengthOf(upper.entity, lower.entity);
  const consumers = dependencies.consumersOf(upper.entity).filter(() => lower.entity !== upper.entity);
  return MAY_CONSUME * highest(consumers, (consumer) => strengthOf(consumer, lower.entity));
}

function relationOf(cause: Cause, echo: Cause, evidence: Evidence, harm: Harm): Relation {
  const { entities, trouble } = evidence;
  return {
    isBelow: supportOf(cause, echo, evidence, harm) >= CONNECTED,
    isAbove: supportOf(echo, cause, evidence, harm) >= CONNECTED,
    layers: [entities.layerOf(cause.entity), entities.layerOf(echo.entity)],
    confined: [harm.isConfined(cause), harm.isConfined(echo)],
    isSurelyBelow: supportOf(cause, echo, evidence, harm) >= SURELY_CONNECTED,
    isBusy: [harm.isBusy(cause.entity), harm.isBusy(echo.entity)],
    isAlias: evidence.dependencies.isBarePool(echo.entity),
    isNoLater: (cause.since ?? -Infinity) <= (echo.since ?? Infinity) + trouble.step,
  };
}

/** Hands each echo's score to the cause that explains it, as far as that cause's time and edges allow. */
function withoutEchoes(all: Judgement[], evidence: Evidence, harm: Harm): Judgement[] {
  const claimOf = ({ cause, score }: Judgement, echo: Judgement): number => {
    if (cause === echo.cause) return 0;
    const relation = relationOf(cause, echo.cause, evidence, harm);
    if (!explains(cause, echo.cause, relation)) return 0;
    const isDirect = cause.entity === echo.cause.entity || cause.victims?.length;
    const edge = isDirect
      ? 1
      : Math.max(supportOf(cause, echo.cause, evidence, harm), supportOf(echo.cause, cause, evidence, harm));
    const inherited = echo.score * cause.timing * edge * (cause.weak ? Math.sqrt(WEAK) : 1);
    return Math.max(score, inherited);
  };
  const standing = new Set(all);
  // Twice, so that a chain of echoes reaches its end whatever the order.
  for (const echo of [...all, ...all]) {
    if (!standing.has(echo) || echo.score <= 0) continue;
    // A cause above wins over one below that it brings about, since only the first can be why both happen.
    const isUndone = (other: Judgement): boolean =>
      relationOf(echo.cause, other.cause, evidence, harm).isAbove &&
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

/** Ranks the mechanisms: one for each entity, the likeliest first. See docs/engine.md. */
export function judge(causes: Cause[], evidence: Evidence): Judgement[] {
  const { entities } = evidence;
  const timely = causes.filter(({ timing }) => timing >= 0.05);
  const harm = new Harm(evidence, timely);
  const starts = startsOf(evidence, harm, timely);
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
      return { cause, route, score: scoreOf(cause, route, starts, evidence, harm), echoes: [] };
    });
  const strongest = all.sort((a, b) => b.score - a.score).slice(0, MAX_COMPARED);
  const standing = withoutEchoes(strongest, evidence, harm).filter(({ score }) => score > 0);

  // A replica's own series say more than a balancer's view of it.
  const isHearsay = ({ facts }: Cause): boolean => Boolean(facts[0]?.series?.labels.slot);
  const merit = ({ cause, score }: Judgement): number =>
    score * (cause.check === 'change' ? WEAK : 1) -
    (CHECK_ORDER.indexOf(cause.check) + Number(isHearsay(cause)) / 2) / 1000;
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
