import type { Entity, PhraseParam } from '@inquest/contracts';
import { weightOf } from '../anomaly';
import type { Cause } from '../causes/cause';
import type { Fact } from '../causes/fact';
import { showAddress } from '../cluster/model/calls';
import { best, groupBy } from '../collections';
import type { Measure } from '../metrics/measures';
import { BELIEVED, simultaneous, timingOf, type Trouble } from '../symptom/trouble';
import { type AnyTelemetry, LOG_ERRORS } from '../telemetry';
import { fits } from '../topology/places';
import { sentences } from '../wording';
import { moment, textOf, type Worded, worded } from '../words/phrase';
import { countsFailures, isKnownToMatter, type Requests, suffers } from './bystanders';
import { FAULTS, type LoggedFault } from './faults';
import { type Outbreak, outbreaksIn } from './outbreaks';
import { isStoreFor } from './servers';
import { exampleOf } from './text';
import { say } from './words';

/** What is known before the logs are read. */
export interface LogContext extends Requests {
  trouble: Trouble;
  measures: Measure[];
  /** The service to which the requests alone lead, if they clearly lead to one. */
  located: Entity | undefined;
}

/** An anomaly of this weight is trouble of a server's own. */
const TROUBLED = 0.3;
const EXAMPLES = 3;
const NAMES_A_FILE = /(^|[\s"'])\/[\w.-]+\//;

/**
 * A service's errors count if the alerting service depends on it, and its requests are affected or are not measured.
 */
function isInvolved(writer: Entity, context: LogContext): boolean {
  const isSingledOut = context.own.includes(writer) || writer === context.located;
  if (!isSingledOut && !isKnownToMatter(writer, context)) return false;
  return suffers(writer, context) || (isSingledOut && !countsFailures(writer, context));
}

/** Returns undefined if the error's words do not point to a cause in this line. */
function meaningOf({ error }: Outbreak): LoggedFault | undefined {
  const fault = (error.system && FAULTS[error.sign]?.fromStore) || FAULTS[error.sign];
  if (fault?.needsPeer && !error.isStore && !error.addresses.length) return undefined;
  // A service also denies its own users.
  return error.sign === 'permission' && !error.system && !NAMES_A_FILE.test(error.quote) ? undefined : fault;
}

function serverName({ server, error }: Outbreak): PhraseParam {
  const [address] = error.addresses;
  return server?.name ?? (address ? showAddress(address) : say(error.isStore ? 'log.its_store' : 'log.its_callee'));
}

function sentenceOf({ writer, error, since, records, before }: Outbreak): Worded {
  const params = { name: writer.name, line: error.quote, since: moment(since), count: records.length, before };
  return say(before ? 'log.names_more' : 'log.names', params);
}

function factOf(outbreak: Outbreak): Fact {
  const { writer, since, records, source } = outbreak;
  const examples = records.slice(-EXAMPLES).map(exampleOf);
  return { kind: 'log', text: sentenceOf(outbreak), entity: writer, since, source, examples };
}

/** The mechanism of which the error is only the report: one on its server, or else on the service that logs it. */
function mechanismBehind(
  { writer, server, error }: Outbreak,
  causes: Cause[],
  { entities }: LogContext,
): Cause | undefined {
  const firm = causes.filter(({ timing, weak, check }) => timing >= BELIEVED && !weak && check !== 'change');
  const isServer = (entity: Entity): boolean =>
    server
      ? entity === server
      : error.isStore && isStoreFor(error, entity, entities) && fits(entity.labels, { cluster: writer.labels.cluster });
  const timingOfCause = ({ timing }: Cause): number => timing;
  return (
    best(
      firm.filter(({ entity }) => isServer(entity)),
      timingOfCause,
    ) ??
    best(
      firm.filter(({ entity }) => entity === writer),
      timingOfCause,
    )
  );
}

/** Whether an entity's own metrics go on past a time. Prometheus goes on writing `up` for one that is gone. */
function reportsAfter(entity: Entity, time: number, { signals, measures }: LogContext): boolean {
  const own = [
    ...signals.filter((one) => one.entity === entity && !one.client),
    ...measures.filter(({ owner }) => owner === entity),
  ];
  return own.some(
    ({ series }) =>
      series.name !== LOG_ERRORS &&
      (series.times.at(-1) ?? 0) > time &&
      !(series.signal === 'up' && series.values.at(-1) === 0),
  );
}

/** The entity that the error points to. Returns undefined when the request metrics are better evidence. */
function accusedBy(outbreak: Outbreak, fault: LoggedFault, context: LogContext): Entity | undefined {
  const { writer, server, error } = outbreak;
  const { located, anomalies, trouble } = context;
  if (located && located !== writer && located !== server) return undefined;
  if (!server || !fault.server) return writer;
  if (!fault.isSecondHand) return server;
  // A service that is slow or failing may be waiting for something else in turn.
  const isTroubled = anomalies.some((anomaly) => anomaly.entity === server && weightOf(anomaly) >= TROUBLED);
  const isAlive = reportsAfter(server, outbreak.since + simultaneous(trouble), context);
  if (server.kind === 'service' && (error.sign === 'timed_out' || (isAlive && isTroubled))) return undefined;
  return isAlive ? writer : server;
}

function causeOf(outbreak: Outbreak, fault: LoggedFault, entity: Entity, { trouble }: LogContext): Cause {
  const { writer, server, error, since } = outbreak;
  const interpretation = (entity !== writer && fault.server) || fault.client;
  const params = { client: writer.name, server: serverName(outbreak) };
  const isVague = fault.isSecondHand && !error.isStore && !error.addresses.length;
  return {
    code: `logs.${error.sign}`,
    check: interpretation.check,
    entity,
    fault: interpretation.fault,
    title: textOf(worded(interpretation.title, params)),
    reason: sentences(
      sentenceOf(outbreak),
      fault.isSecondHand && server && entity === writer && say('log.server_alive', params),
    ),
    advice: [{ text: textOf(worded(interpretation.advice, params)) }],
    facts: [factOf(outbreak)],
    felt: fault.felt ?? ['failing'],
    weak: fault.weak ?? isVague,
    since,
    timing: timingOf(since, interpretation.check, trouble),
  };
}

/** A caller often logs the very error that its callee returned. */
const isRelayed = ({ writer, server, error }: Outbreak, all: Outbreak[], { graph }: LogContext): boolean =>
  all.some(
    (other) => other.error.sign === error.sign && other.server === server && graph.below(writer).has(other.writer),
  );

/**
 * Adds the causes that new error lines name, and the calls that they reveal. An error that reports an already known
 * mechanism is added to that cause as a fact.
 */
export function withLoggedCauses(causes: Cause[], telemetry: AnyTelemetry[], context: LogContext): Cause[] {
  const { graph, trouble } = context;
  if (!trouble.confirmed || !telemetry.some(({ logs }) => logs?.length)) return causes;
  const involved = outbreaksIn(telemetry, context, trouble)
    .filter(({ writer, since }) => timingOf(since, 'limit', trouble) >= BELIEVED && isInvolved(writer, context))
    .sort((a, b) => b.records.length - a.records.length);
  const reports = new Map<Cause, Outbreak>();
  const logged: Cause[] = [];
  for (const found of involved.filter((one) => !isRelayed(one, involved, context))) {
    const fault = meaningOf(found);
    if (!fault) continue;
    const outbreak = fault.isLocal ? { ...found, server: undefined, error: { ...found.error, isStore: false } } : found;
    if (outbreak.server) graph.addCall(outbreak.writer, outbreak.server, 'logs');
    const mechanism = mechanismBehind(outbreak, causes, context);
    const accused = mechanism ? undefined : accusedBy(outbreak, fault, context);
    if (mechanism && !reports.has(mechanism)) reports.set(mechanism, outbreak);
    if (accused) logged.push(causeOf(outbreak, fault, accused, context));
  }
  const joined = causes.map((cause) => {
    const report = reports.get(cause);
    if (!report) return cause;
    return { ...cause, facts: [...cause.facts, factOf(report)] };
  });
  // One entity gets one such cause: the firm one with the most lines.
  const leads = [...groupBy(logged, ({ entity }) => entity).values()].flatMap(
    (own) => own.find(({ weak }) => !weak) ?? own.slice(0, 1),
  );
  return [...joined, ...leads];
}
