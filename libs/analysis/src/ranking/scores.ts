import type { Entity } from '@inquest/contracts';
import type { Cause } from '../causes/cause';
import type { Trouble } from '../symptom/trouble';
import { isMachine } from '../topology/entities';
import { fits } from '../topology/places';
import { CONNECTED, type Route } from './dependencies';
import type { Observations } from './observations';
import type { Harm } from './harm';

// Each factor below multiplies a cause's score in one circumstance.

/** Its signs often have other reasons. */
export const WEAK = 0.62;
/** It is on a host, or nothing but its place ties it to the alert. */
const LAST_RESORT = 0.85;
/** It is a restart or a release of every replica, so that no other replica shows the difference. */
const BARE_CHANGE = 0.7;
/** It would cause a different symptom from the alert's. The requests may show that symptom too, or not at all. */
const OTHER_COMPLAINT = { shown: 0.8, unseen: 0.45 };
/** Its main effect is to make requests wait, but no request on the route to it is waiting. */
const NOBODY_WAITS = 0.55;
/** The requests lead to another service. */
const BESIDE_THE_TRAIL = 0.55;
/** A target that has been down this long is trouble, even if no request shows it. A restart is over sooner. */
const LASTING_OUTAGE = 90_000;

/** Where a cause is judged from. */
export interface Viewpoint {
  observations: Observations;
  harm: Harm;
  /** The entities that show the symptom. */
  starts: Entity[];
}

function fitOf({ felt }: Cause, { complaints, alsoShown }: Trouble): number {
  if (felt.some((complaint) => complaints.includes(complaint))) return 1;
  if (!felt.length) return 0;
  return felt.some((complaint) => alsoShown.includes(complaint)) ? OTHER_COMPLAINT.shown : OTHER_COMPLAINT.unseen;
}

/** A state of an object has no onset, and needs no symptom. */
const isState = ({ since, timing }: Cause): boolean => since === null && timing > 0;

/** The question names nothing, so all in its cluster and namespace is asked about. */
const isAnywhere = ({ entity }: Cause, { topic, entities }: Observations): boolean =>
  topic === 'anything' && fits(entity.labels, entities.home);

const isAboutRequests = ({ topic, trouble }: Observations): boolean =>
  topic === 'requests' || topic === 'anything' || (topic === 'unknown' && trouble.alsoShown.length > 0);

const breaksOwn = ({ victims = [] }: Cause, starts: Entity[]): boolean =>
  victims.some((victim) => starts.some(({ name }) => name === victim.name));

/** With no symptom, only a lasting outage counts, or trouble in the very store that was asked about. */
function scoreWithoutSymptom(cause: Cause, { observations, starts }: Viewpoint): number {
  const { entity, check, since, timing, weak } = cause;
  const isOwn = starts.includes(entity);
  const hasLasted = check === 'down' && observations.trouble.at - (since ?? 0) >= LASTING_OUTAGE;
  const isAskedAbout = isOwn && observations.entities.layerOf(entity) !== 'service' && check !== 'change';
  const counts = isAskedAbout || (hasLasted && (isOwn || isAnywhere(cause, observations)));
  return counts ? timing * (weak ? WEAK : LAST_RESORT) : 0;
}

function tieOf(cause: Cause, route: Route | undefined, { observations, harm, starts }: Viewpoint): number {
  const { entity, check, inQuestion } = cause;
  // A proxy that is down leaves the services behind it without requests.
  const cutsOff =
    check === 'down' &&
    entity.kind === 'proxy' &&
    starts.some((start) => harm.isStarved(start) && observations.dependencies.from(entity).has(start));
  const needsNoRoute =
    inQuestion || cutsOff || breaksOwn(cause, starts) || (isState(cause) && isAnywhere(cause, observations));
  return needsNoRoute ? 1 : (route?.strength ?? 0);
}

/**
 * Whether the request metrics point to a service that does not depend on this cause. A service that is down has no
 * requests to point to it.
 */
function isOffTheTrail(
  { entity, check }: Cause,
  route: Route | undefined,
  { observations, starts }: Viewpoint,
): boolean {
  const { located, dependencies, entities } = observations;
  if (!located || starts.includes(located) || check === 'surge') return false;
  // If the route to that service is only assumed, it is no evidence against the alerting service's stores.
  const isDrawn = starts.some((start) => dependencies.from(start).get(located)?.assumed === false);
  if (!isDrawn && entities.layerOf(entity) !== 'service' && !isMachine(entity)) return false;
  if (check === 'down' && entities.layerOf(entity) === 'service') return false;
  // A busy host that everything is assumed to run on would slow everything.
  if (route?.assumed && check === 'stall' && isMachine(entity)) return true;
  return (dependencies.from(located).get(entity)?.strength ?? 0) < CONNECTED;
}

/**
 * From 0 to 1: a cause's score on its own, from its timing, its link to the alert, and the symptom that it would cause.
 */
export function scoreOf(cause: Cause, route: Route | undefined, viewpoint: Viewpoint): number {
  const { observations, harm, starts } = viewpoint;
  const { trouble, entities, topic } = observations;
  const { entity, check, timing, felt } = cause;
  if (cause.measured) return timing;
  // A failing probe does not fill a disk, so under an alert about a state, an object's fault must be of that kind.
  if (cause.ofObject && topic instanceof RegExp && !topic.test(cause.code.replace(/[._]/g, ' '))) return 0;
  if (!trouble.confirmed && !isState(cause)) return scoreWithoutSymptom(cause, viewpoint);
  // Under an alert about a state, such as memory or a backlog, a cause elsewhere counts only if it explains that state.
  const ofRequests = isAboutRequests(observations);
  if (!ofRequests && !starts.includes(entity) && !breaksOwn(cause, starts)) return 0;
  // A change is blamed only if the replicas that changed are the ones with bad requests.
  if (check === 'change' && !harm.isOn(cause)) return 0;

  const makesWait = felt[0] === 'slow' && check !== 'change';
  const nobodyWaits = ofRequests && !trouble.complaints.includes('slow') && harm.showsNoWaiting(route?.path ?? []);
  const factors = [
    cause.weak ? WEAK : 1,
    entities.layerOf(entity) === 'host' ? LAST_RESORT : 1,
    check === 'change' && !harm.isConfined(cause) ? BARE_CHANGE : 1,
    makesWait && nobodyWaits ? NOBODY_WAITS : 1,
    ofRequests ? fitOf(cause, trouble) : LAST_RESORT,
    isOffTheTrail(cause, route, viewpoint) ? BESIDE_THE_TRAIL : 1,
  ];
  return factors.reduce((score, factor) => score * factor, tieOf(cause, route, viewpoint) * timing);
}
