import { itemAt } from '../collections';
import type { MetricSeries } from '../series';
import { sentences, shorten } from '../wording';
import { compound, moment, textOf } from '../words/phrase';
import { say } from './words/outages';
import { firstSample, lastSample, matching, streakNear, valueAt } from '../curves';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type StateInput } from './state-input';
import { hostOf } from '@inquest/catalogue';

const LONGEST_ERROR = 300;

const addressOf = ({ labels }: MetricSeries): string => labels.instance ?? '';
const machineOf = (series: MetricSeries): string => series.labels.node ?? hostOf(addressOf(series));
const distinct = (names: string[]): string[] => [...new Set(names)];

/** The targets that were down when the alert last held. */
export function downTargets({ page, at }: StateInput): MetricSeries[] {
  const { up } = page.situations.targetDown ?? {};
  const job = matching(up, page.labels, 'instance').find((series) => valueAt(series, at) === 0)?.labels.job;
  return (up ?? []).filter((series) => series.labels.job === job && valueAt(series, at) === 0);
}

/** Whether the machines under the targets are alive, by Kubernetes or by the other targets on them. */
function machineFact({ page, at }: StateInput, down: MetricSeries[]): (Fact & { dead?: string }) | undefined {
  const { neighbours = [], nodes = [] } = page.situations.targetDown ?? {};
  const ready = nodes.filter(
    (node) => down.some(({ labels }) => labels.pod === node.labels.pod) && valueAt(node, at) === 1,
  );
  if (ready.length) {
    return { series: ready[0], text: say('target.node_alive', { nodes: distinct(ready.map(machineOf)) }) };
  }
  const machines = distinct(down.map(machineOf));
  const others = neighbours.filter(
    (series) =>
      series.labels.job !== itemAt(down, 0).labels.job &&
      machines.includes(machineOf(series)) &&
      valueAt(series, at) !== undefined,
  );
  const alive = others.filter((series) => valueAt(series, at) === 1);
  const shown = alive.length ? alive : others;
  if (!shown.length) return undefined;
  const hosts = distinct(shown.map(machineOf));
  const jobs = distinct(shown.map(({ labels }) => labels.job ?? ''));
  if (alive.length) return { series: shown[0], text: say('target.host_alive', { hosts, jobs }) };
  const text = say('target.host_dead', { hosts, jobs });
  return { series: shown[0], text, dead: machines.length === 1 ? hosts[0] : undefined };
}

function errorFact({ page }: StateInput, down: MetricSeries[]): Fact | undefined {
  const failed = (page.failedScrapes ?? []).filter(({ labels }) =>
    down.some(
      (series) => addressOf(series) === labels.instance && matching([series], labels, 'job', 'cluster').length > 0,
    ),
  );
  if (!failed.length) return undefined;
  const examples = failed.slice(0, 5).map(({ error }) => shorten(error, LONGEST_ERROR));
  const text = say('target.error', { error: examples[0] });
  return { series: down[0], text, examples: examples.slice(1) };
}

/** A target that discovery has dropped is not down but absent. */
function vanished({ page, entities }: StateInput): Explanation | null {
  const { up = [] } = page.situations.targetDown ?? {};
  const absence = page.terms.find(({ expression, series }) => expression.startsWith('absent') && series.length);
  if (!absence) return null;
  const series = up[0] ?? itemAt(absence.series, 0);
  const name = entities.serviceIn(series.labels) ?? series.labels.job ?? series.name;
  const since = up.length ? Math.max(...up.map(({ times }) => lastSample(times))) : null;
  const text = compound(
    say('target.undiscovered', { name }),
    since !== null && say('target.last_seen', { time: moment(since) }),
  );
  const cause = { code: 'target.absent', check: 'down', fault: 'down', reason: text, since } as const;
  return { entity: entityOf('service', name, series.labels, 'namespace'), facts: [{ text, series, since }], cause };
}

export function targetDown(stateInput: StateInput): Explanation | null {
  const { page, at, entities } = stateInput;
  const down = downTargets(stateInput);
  const [first] = down;
  if (!first) return vanished(stateInput);
  const { labels } = first;
  // Here the exporter is itself what failed, so it may be named.
  const name = entities.serviceIn(labels) ?? labels.job ?? addressOf(first);
  const job = (page.situations.targetDown?.up ?? []).filter(
    (series) => series.labels.job === labels.job && lastSample(series.times) >= Math.min(at, lastSample(first.times)),
  );
  const since = Math.min(...down.flatMap((series) => streakNear(series, at, (value) => value === 0)?.since ?? []));
  const isOlder = since <= Math.min(...job.map(({ times }) => firstSample(times)));
  const part = down.length > 1 ? 'target.some_of' : 'target.one_of';
  const several = job.length > 2 ? 'target.all' : 'target.both';
  const whole = job.length > 1 ? several : 'target.only';
  const text = say(isOlder ? 'target.down_earlier' : 'target.down_since', {
    extent: say(down.length < job.length ? part : whole, { name, count: down.length, all: job.length }),
    since: moment(since),
    addresses: down.map(addressOf),
  });
  const machine = machineFact(stateInput, down);
  const error = errorFact(stateInput, down);
  const facts = [{ text, series: first, since, now: 0 }, error, machine].filter((fact) => fact !== undefined);
  const reason = sentences(...facts.map((fact) => fact.text));
  const gaps = [...(error ? [] : [say('target.no_error')]), ...(machine ? [] : [say('target.host_unknown', { name })])];
  const service = entityOf('service', name, labels, 'namespace');
  const cause = {
    code: machine?.dead ? 'host.down' : 'target.down',
    check: 'down',
    fault: 'down',
    reason,
    gaps: gaps.map((gap) => textOf(gap)),
    since,
  } as const;
  const title = down.length < job.length ? say('target.lost', { count: down.length, all: job.length }) : undefined;
  if (!machine?.dead) return { entity: service, facts, cause: { ...cause, title } };
  const victim = textOf(say('target.victim', { name, host: machine.dead }));
  return {
    entity: entityOf(labels.node ? 'node' : 'host', machine.dead, labels),
    facts,
    cause,
    ruledOut: [{ ...service, reason: victim }],
    edges: [{ from: name, to: machine.dead, relation: 'runs_on' }],
  };
}
