import type { Entity } from '@inquest/contracts';
import { type Anomaly, isSymptom, MIN_WEIGHT, weightOf } from './anomaly';
import type { Cause } from './causes/cause';
import type { Fact } from './causes/fact';
import { routeCauses } from './causes/route-causes';
import { checkContextOf } from './causes/check-context';
import { technologyCauses } from './causes/technology-causes';
import { trafficCauses } from './causes/traffic-causes';
import { silentExporters, type Unexamined, unreadTechnologies } from './causes/witnesses';
import type { ObservedChange } from './changes/observed';
import { readReleases, stalledRollouts } from './changes/releases';
import { restartsIn } from './changes/restarts';
import { changedSettings, withSettings } from './changes/settings';
import { clusterCauses } from './cluster/causes';
import { Databases } from './databases/databases';
import { withoutBystanders } from './logs/bystanders';
import { withLoggedCauses } from './logs/causes';
import { metricAnomalies } from './metrics/anomalies';
import { readMeasures, signalsOf, throughputsOf } from './metrics/measures';
import { routesOf } from './causes/slow-route';
import { readSignals } from './metrics/signals';
import { servedRates, Traffic } from './metrics/traffic';
import { rank } from './ranking/candidates';
import { type Belief, beliefsIn, CONFIDENT } from './ranking/confidence';
import { endBeforeAlert } from './symptom/alert-lag';
import { downtimeIn, freezeBefore } from './symptom/downtime';
import { historyOf } from './symptom/history';
import { type AlertTimes, aroundOnset, troubleOf } from './symptom/trouble';
import type { Observations } from './ranking/observations';
import { judge, type Judgement } from './ranking/verdict';
import { onsetOf } from './report/suspects';
import type { SystemView } from './system-view';
import { eventAnomalies } from './spans-and-logs';
import { explainTerms } from './states/alert-terms';
import { alertContextsOf, stateCauses } from './states/causes';
import type { AnyInput } from './telemetry';
import { alertingSeries } from './symptom/alerting-series';
import { concernOf } from './topology/concern';
import { Dependencies } from './ranking/dependencies';
import { Declared } from './topology/declared';
import { Entities } from './topology/entities';
import { Graph } from './topology/graph';
import { type Window, windowOf } from './window';

export interface Investigation {
  observations: Observations;
  /** All that the checks observed, and those that stand after the ranking, the likeliest first. */
  causes: Cause[];
  judgements: Judgement[];
  /** Where the shifts in requests, resources, traces and logs lead. */
  beliefs: Belief[];
  unexamined: Unexamined[];
  observed: ObservedChange[];
  /** When the alert's own expression held. */
  alertTimes: AlertTimes;
  /** What the alert's own expression shows, and more about the symptom, such as the routes that fail. */
  alertFacts: Fact[];
  symptomFacts: Fact[];
  /** The entity that those facts are about, when the telemetry knows nothing by the alert's labels. */
  alertEntity: Entity;
}

function addDeclaredCalls({ telemetry }: AnyInput, { entities, graph }: SystemView): void {
  for (const { client, server } of telemetry.flatMap(({ calls = [] }) => calls)) {
    entities.get(client);
    for (const caller of entities.named(client))
      graph.addCall(caller, entities.peer(server, caller.labels), 'declared');
  }
}

/** This comes after every source has added its entities, since a declaration makes none. */
function addDeclaredEdges({ entities, graph }: SystemView): void {
  const { declared } = entities;
  for (const edge of declared.all.filter(({ kind }) => kind === 'edge')) {
    for (const [from, to] of declared.endsOf(edge, (name) => entities.named(name))) graph.declare(from, to);
  }
}

/**
 * Merges the two causes when a state check and the catalogue see the same mechanism. The state check has more detail,
 * and the catalogue knows the replicas.
 */
function merged(ofStates: Cause[], others: Cause[]): Cause[] {
  // The catalogue puts a topic's backlog on its broker, and knows why it grows.
  const areTwins = (cause: Cause, other: Cause): boolean =>
    Boolean(other.measured) &&
    other.check === cause.check &&
    (other.entity === cause.entity || other.labels?.topic === cause.entity.name);
  const joined = ofStates.map((cause) => {
    const twins = others.filter((other) => areTwins(cause, other));
    const twin = twins.find(({ weak }) => !weak) ?? twins[0];
    if (twin?.labels?.topic) return { ...cause, code: twin.code, title: twin.title, advice: twin.advice };
    const { reason, facts, since, gaps } = cause;
    return twin?.check === 'down' ? { ...twin, reason, facts, since, gaps } : cause;
  });
  return [...joined, ...others.filter((other) => !ofStates.some((cause) => areTwins(cause, other)))];
}

/** Builds the model of the system, confirms the symptom, runs every check, and ranks what they found. */
export function investigate(input: AnyInput): Investigation {
  const { telemetry } = input;
  const declared = new Declared(telemetry.flatMap(({ declarations = [] }) => declarations));
  const view = { window: windowOf(input), entities: new Entities(input, declared), graph: new Graph(declared) };
  const { entities } = view;
  const guessed = readSignals(telemetry, view);
  const measures = readMeasures(telemetry, guessed, view);
  const signals = [...guessed, ...signalsOf(measures, view)];
  addDeclaredCalls(input, view);
  const ofObjects = clusterCauses(input, entities, view.graph);
  const inEvents = eventAnomalies(telemetry, view);
  const releases = readReleases(telemetry, signals, view);

  const databases = new Databases(input, signals, view);
  addDeclaredEdges(view);

  const pages = alertContextsOf(input);
  const [lead] = pages;
  const terms = lead?.terms ?? explainTerms({ terms: [] }, input.noticedAt);
  const alerting = alertingSeries(lead?.page, measures, signals, entities);
  const concern = databases.concernWith(concernOf(input, entities, alerting));
  const { wasTroubled, wasEarlierIncident } = historyOf(terms.streaks, signals, concern.own, view);
  const asked = {
    ...view,
    ...concern,
    traffic: new Traffic(signals),
    releases,
    routes: routesOf(telemetry, entities),
  };
  const ofSubject = signals.filter(({ entity, client }) => entity === concern.subject || client === concern.subject);
  const symptomsIn = (window: Window): Anomaly[] =>
    metricAnomalies(ofSubject, telemetry, { ...asked, window, wasEarlierIncident });
  const endedAt = concern.topic === 'requests' ? endBeforeAlert(terms, view.window, symptomsIn) : undefined;
  if (endedAt !== undefined) return investigate({ ...input, noticedAt: endedAt });

  const symptoms = symptomsIn(view.window);
  const context = { ...asked, window: aroundOnset(view.window, symptoms, concern.subject) };
  const shifts = [
    ...metricAnomalies(signals, telemetry, { ...context, wasEarlierIncident }),
    ...inEvents,
    ...stalledRollouts(releases, context),
  ].filter((anomaly) => weightOf(anomaly) >= MIN_WEIGHT);
  const anomalies = withoutBystanders({ ...asked, signals, anomalies: shifts });
  const beliefs = beliefsIn(rank([...anomalies], context), context);
  const trail = beliefs.find(({ confidence }) => confidence >= CONFIDENT)?.candidate;
  const located = trail && { entity: trail.entity, onset: onsetOf(trail, Infinity) ?? null };

  const downtime = input.alert ? undefined : downtimeIn(asked.window, asked.own, measures);
  const freeze = terms.onset === null ? undefined : freezeBefore(terms.onset, asked.own, measures);
  const trouble = troubleOf(anomalies, signals, terms, { ...asked, downtime, freeze }, input.alert !== null);
  const checkContext = checkContextOf(measures, { trouble, wasTroubled, isAlertOn: alerting.isOn });
  const rates = servedRates(signals);
  const silent = silentExporters(measures, entities, trouble);
  const states = stateCauses(pages, { input, entities, measures, located });
  const ofMetrics = merged(states.causes, [
    ...technologyCauses(measures, checkContext),
    ...trafficCauses(signals, rates, asked, checkContext),
    ...silent.causes,
  ]);
  const ofRoutes = routeCauses({ ...view, anomalies, measures, rates, trouble, causes: ofMetrics });
  const measured = databases.causesWith([...ofMetrics, ...ofObjects, ...ofRoutes], trouble, concern);
  const known = { ...asked, trouble, anomalies, signals, measures, located: located?.entity };
  const settings = changedSettings(telemetry, entities);
  const causes = withLoggedCauses(measured, telemetry, known).map((cause) => withSettings(cause, settings, trouble));
  const troubled = new Set([...causes, ...anomalies.filter(isSymptom)].map(({ entity }) => entity));
  const dependencies = new Dependencies(
    view,
    measures,
    new Map([...rates, ...throughputsOf(measures, view)]),
    troubled,
  );
  const observations = { ...known, dependencies };
  const labels = lead?.page.labels ?? {};
  return {
    observations,
    causes,
    judgements: judge(causes, observations),
    beliefs,
    observed: [...restartsIn(measures, releases), ...settings],
    unexamined: [...silent.unexamined, ...unreadTechnologies(telemetry)],
    alertTimes: terms,
    alertFacts: terms.facts.map((fact) => ({ source: lead?.source, ...fact })),
    symptomFacts: states.facts,
    alertEntity: { kind: 'service', name: entities.serviceIn(labels) ?? labels.alertname ?? '', labels: {} },
  };
}
