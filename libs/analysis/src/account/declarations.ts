import type { Account, Declaration, Entity, EntityReference } from '@inquest/contracts';
import { analyze } from '../analyze';
import type { Investigation } from '../investigate';
import type { AnyInput } from '../telemetry';
import { textOf } from '../words/phrase';
import { say } from './words';

const referenceTo = ({ name, labels: { cluster, namespace } }: Entity): EntityReference => ({
  name,
  ...(cluster && { cluster }),
  ...(namespace && { namespace }),
});

type EdgeDeclaration = Required<Declaration>;

const declare = (kind: 'edge' | 'no_edge', from: Entity, to: Entity): EdgeDeclaration => ({
  kind,
  entity: referenceTo(from),
  other: referenceTo(to),
});

const isCaller = (entity: Entity, { entities }: Investigation['observations']): boolean =>
  ['service', 'proxy'].includes(entities.layerOf(entity));

/** The edge to the entity from the last service on the way to it, if no source confirms that edge. */
function missingEdge(entity: Entity, { observations, judgements }: Investigation): EdgeDeclaration[] {
  const { own, graph, dependencies, located } = observations;
  const [start] = own.length ? own : (judgements[0]?.route?.path ?? []);
  const path = (start && dependencies.from(start).get(entity)?.path) ?? [start, located];
  const above = path.flatMap((one) => (one && one !== entity ? [one] : []));
  const from = above.findLast((one) => isCaller(one, observations));
  return from && !graph.calleesOf(from).has(entity) ? [declare('edge', from, entity)] : [];
}

/** The last edge on the way to the first suspect, if it is only inferred. */
function doubtfulEdge(entity: Entity, { observations, judgements: [top] }: Investigation): EdgeDeclaration[] {
  const [from, to] = top?.route?.path.slice(-2) ?? [];
  return from && to && isCaller(from, observations) && to !== entity && !observations.graph.originOf(from, to)
    ? [declare('no_edge', from, to)]
    : [];
}

/**
 * Finds the fewest declarations that would make the engine name the entity from the same data. Each set is tested
 * before it is offered.
 */
export function declarationsFor(entity: Entity, input: AnyInput, investigation: Investigation): Account['suggestion'] {
  const missing = missingEdge(entity, investigation);
  const doubtful = doubtfulEdge(entity, investigation);
  const trials =
    missing.length && doubtful.length ? [missing, doubtful, [...missing, ...doubtful]] : [[...missing, ...doubtful]];
  const declarations = trials.find((trial) => {
    if (!trial.length) return false;
    const { verdict, suspects } = analyze({ ...input, telemetry: [...input.telemetry, { declarations: trial }] });
    return verdict === 'root_cause' && suspects[0]?.name === entity.name;
  });
  if (!declarations) return null;
  const [first, second] = declarations.map(({ kind, entity: client, other: server }) =>
    say(kind === 'edge' ? 'suggestion.edge' : 'suggestion.no_edge', { client: client.name, server: server.name }),
  );
  const facts = second ? say('suggestion.both', { first, second }) : first;
  return { text: textOf(say('suggestion.declare', { name: entity.name, facts })), declarations };
}
