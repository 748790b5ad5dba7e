import type { Entity } from '@inquest/contracts';
import type { Cause } from '../causes/cause';
import type { Fact } from '../causes/fact';
import { best } from '../collections';
import type { Signal } from '../metrics/signals';
import { simultaneous, timingOf, type Trouble } from '../symptom/trouble';
import type { SystemView } from '../system-view';
import type { AnyInput } from '../telemetry';
import type { Concern } from '../topology/concern';
import { plainWords } from '../topology/words';
import { MINUTE } from '../window';
import { sentences } from '../wording';
import { textOf } from '../words/phrase';
import { addEntity, isNamedIn, isUsedBy, monitoredEntity, possibleEntity } from './identity';
import { type Problem, problemsIn } from './problems';
import type { DatabaseState } from './state';

interface InspectedServer {
  state: DatabaseState;
  source: number;
  /** Absent for a server that no exporter watches and that shows no cause. It then leaves the ranking alone. */
  entity: Entity | undefined;
  isMonitored: boolean;
}

/** A diagnosis reads its databases within this time. A reading from later says nothing of the range asked about. */
const READ_WITHIN = 5 * MINUTE;
/** A cause that fits no better than this is listed, and is never the verdict. */
const ONLY_A_LEAD = 0.3;
const OF_ANY_DATABASE = /\b(anything|everything|databases?|db|postgres\w*|my ?sql|maria ?db|redis|locks?)\b|数据库|锁/;
/** The ranking leaves out a cause whose time fits worse than this. */
const TIMELY = 0.05;

function factsOf({ detail, more }: Problem, source: number, since: number | null): Fact[] {
  return [{ text: detail, source, since }, ...(more ? [{ ...more, source }] : [])];
}

const isDated = ({ dated, alsoShown }: Trouble): boolean => dated || alsoShown.length > 0;

function isDetailOf({ codes }: Problem, cause: Cause, entity: Entity): boolean {
  return cause.entity === entity && cause.timing >= TIMELY && codes.some((code) => cause.code.endsWith(`.${code}`));
}

function withDetail(cause: Cause, problem: Problem, source: number): Cause {
  return {
    ...cause,
    reason: sentences(cause.reason, problem.detail),
    facts: [...cause.facts, ...factsOf(problem, source, null)],
    // The catalogue's advice is to look up what the server has just reported, so the server's advice replaces it.
    advice: problem.advice ?? cause.advice,
  };
}

/** Adds the results of inspecting databases to the model and to the causes. See docs/databases.md. */
export class Databases {
  private readonly servers: InspectedServer[];
  /** No other source has named a service or a store. */
  private readonly areAllThereIs: boolean;
  /** The words of the question and of the alert. */
  private readonly asked: string;
  /** These servers are only leads: nothing links them to the question, except that no other source exists. */
  private leads: Entity[] = [];

  constructor(
    private readonly input: AnyInput,
    signals: Signal[],
    private readonly view: SystemView,
  ) {
    const { telemetry, until, alert, query } = input;
    this.asked = plainWords([query, alert?.name, alert?.labels.alertname, alert?.summary].join(' '));
    this.areAllThereIs = !telemetry.some(
      ({ metrics, spans, logs, cluster }) => metrics?.length || spans?.length || logs?.length || cluster,
    );
    const read = telemetry
      .flatMap(({ databases = [] }, source) => databases.map((state) => ({ state, source })))
      .filter(({ state }) => until === null || state.readAt <= until + READ_WITHIN);
    // Two connections may lead to one server.
    const distinct = [...new Map(read.map((one) => [one.state.address, one])).values()];
    const states = distinct.map(({ state }) => state);
    this.servers = distinct.map(({ state, source }) => {
      const monitored = monitoredEntity(state, states, view);
      const hasCause = problemsIn(state, state.name).some(({ cause }) => cause);
      const entity = monitored ?? (hasCause ? addEntity(state, signals, view) : undefined);
      return { state, source, entity, isMonitored: monitored !== undefined };
    });
  }

  /** Where no other source knows what the alert is about, the databases may. */
  concernWith(concern: Concern): Concern {
    const { name, own, topic } = concern;
    const known = this.servers.flatMap(({ state, entity }) => (entity ? [{ state, entity }] : []));
    if (own.length || !known.length) return concern;
    const about = (entities: Entity[]): Concern => ({
      ...concern,
      own: entities,
      subject: entities.length === 1 ? entities[0] : undefined,
    });
    // People may know a database by the name of its connection, and not by that of its exporter's job.
    const { alert, query, service } = this.input;
    const labels = { ...alert?.labels, ...(service && { service }) };
    const isAskedAbout = (state: DatabaseState): boolean =>
      !name && ` ${plainWords(query ?? '')} `.includes(` ${plainWords(state.name)} `);
    const named = known.filter(({ state }) => isNamedIn(labels, state) || isAskedAbout(state));
    if (named.length) return about(named.map(({ entity }) => entity));
    if (name) {
      const isKnown = this.areAllThereIs || known.some(({ state }) => isUsedBy(state, name));
      return isKnown ? about([this.view.entities.get(name)]) : concern;
    }
    const isAboutAnother = this.servers.some(({ state }) => isAskedAbout(state));
    if (!this.areAllThereIs || isAboutAnother || (topic !== 'anything' && topic !== 'requests')) return concern;
    // The words may name a service that no source knows, and that has nothing to do with these databases.
    const isMeant = (state: DatabaseState): boolean =>
      OF_ANY_DATABASE.test(this.asked) || this.asked.split(' ').some((word) => isUsedBy(state, word));
    this.leads = known.filter(({ state }) => !isMeant(state)).map(({ entity }) => entity);
    return about(known.map(({ entity }) => entity));
  }

  /** Adds each server's detail to the causes that the metrics give, and the causes that only the server shows. */
  causesWith(given: Cause[], trouble: Trouble, concern: Concern): Cause[] {
    const causes = [...given];
    for (const server of this.servers) {
      const entity = this.confirmedEntity(server, given, trouble, concern) ?? server.entity;
      if (!entity) continue;
      const problems = problemsIn(server.state, entity.name);
      for (const problem of problems) {
        const twin = causes.find((cause) => isDetailOf(problem, cause, entity));
        if (twin) causes[causes.indexOf(twin)] = withDetail(twin, problem, server.source);
        else causes.push(...this.causesOf(problem, entity, server, trouble, concern));
      }
      if (problems.some(({ cause }) => cause)) this.noteUsers(entity, server.state, trouble, concern);
    }
    return causes;
  }

  /** The only monitored store of a technology is this server if both show the same trouble, and no other server does. */
  private confirmedEntity(
    server: InspectedServer,
    causes: Cause[],
    trouble: Trouble,
    { own }: Concern,
  ): Entity | undefined {
    const entity = possibleEntity(server.state, this.view);
    const isAskedAbout = server.entity !== undefined && own.includes(server.entity);
    if (!entity || server.isMonitored || isAskedAbout || this.servers.some((other) => other.entity === entity))
      return undefined;
    const isAtItsTime = ({ since }: Cause, onsets: number[] = []): boolean =>
      since === null || !onsets.length || Math.min(...onsets) - simultaneous(trouble) <= since;
    const alike = this.servers.filter(
      ({ state }) =>
        state.technology === server.state.technology &&
        problemsIn(state, state.name).some((problem) =>
          causes.some((cause) => isDetailOf(problem, cause, entity) && isAtItsTime(cause, problem.cause?.onsets)),
        ),
    );
    return alike.length === 1 && alike[0] === server ? entity : undefined;
  }

  private causesOf(
    problem: Problem,
    entity: Entity,
    server: InspectedServer,
    trouble: Trouble,
    concern: Concern,
  ): Cause[] {
    if (!problem.cause) return [];
    const { title, opening, onsets, askedBy, ...mechanism } = problem.cause;
    const { until } = this.input;
    const isOwn = concern.own.includes(entity);
    if (askedBy && !(isOwn && askedBy.test(this.asked))) return [];
    // A full disk or an old certificate on this server is not explained by its locks.
    if (!askedBy && concern.topic instanceof RegExp && !concern.topic.test(mechanism.fault)) return [];
    const timings = new Map(
      onsets
        .filter((onset) => until === null || onset <= until)
        .map((onset) => [onset, this.timingOf(onset, mechanism.check, trouble)]),
    );
    const since = best([...timings.keys()], (onset) => timings.get(onset) ?? 0) ?? null;
    const isWanted = trouble.confirmed || isOwn || concern.topic === 'anything';
    if (since === null && (onsets.length > 0 || !isWanted)) return [];
    return [
      {
        ...mechanism,
        code: `${server.state.technology}.${problem.codes[0]}`,
        entity,
        title: textOf(title),
        reason: sentences(opening, problem.detail),
        advice: problem.advice,
        facts: factsOf(problem, server.source, since),
        since,
        timing: Math.min(this.leads.includes(entity) ? ONLY_A_LEAD : 1, since === null ? 1 : (timings.get(since) ?? 0)),
        measured: askedBy !== undefined,
      },
    ];
  }

  private timingOf(onset: number, check: Cause['check'], trouble: Trouble): number {
    // If the symptom has no known start, any present problem fits, however long ago it began.
    const fit = isDated(trouble) ? timingOf(onset, check, trouble) : 1;
    // What began after the alert did not set it off, though it may be the next of several locks.
    return onset > this.view.window.to + MINUTE ? Math.min(fit, ONLY_A_LEAD) : fit;
  }

  /** Tells the model which services use a server. Being connected to Inquest is no sign that any does. */
  private noteUsers(entity: Entity, state: DatabaseState, trouble: Trouble, { own }: Concern): void {
    const { entities } = this.view;
    const component = entities.componentOf(entity);
    if (!component) return;
    const services = entities.all.filter((one) => entities.layerOf(one) === 'service');
    component.users = services.filter((service) => isUsedBy(state, service.name, entities.addressesOf(service)));
    // Nameless sessions that began to wait just when the symptom began may well be the alerting service's.
    const [blocker] = state.blockers ?? [];
    const coincides = (onset: number): boolean => trouble.dated && timingOf(onset, 'contention', trouble) === 1;
    const isAnothers = component.users.some((user) => !own.includes(user));
    if (blocker && !blocker.waitersAreNamed && !isAnothers && [blocker.since, blocker.waitingSince].some(coincides))
      component.unmonitored = false;
  }
}
