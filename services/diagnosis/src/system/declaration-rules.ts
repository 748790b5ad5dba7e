import { InquestError, type Declaration, type EntityReference, type Input } from '@inquest/contracts';

/** The number is limited, because each diagnosis stores a copy of all declarations. */
const MAX_DECLARATIONS = 2000;

const referenceOf = (given: string | EntityReference): EntityReference =>
  typeof given === 'string' ? { name: given } : given;

const invalid = (message: string): InquestError => new InquestError('INVALID_INPUT', message);

export function declarationOf(input: Input<'createDeclaration'>): Declaration {
  const { kind } = input;
  const entity = referenceOf(input.entity);
  if (kind === 'never_cause') {
    if (input.other) throw invalid('other: never_cause is about one entity, so leave this out.');
    return { kind, entity };
  }
  if (!input.other) throw invalid(`other: ${kind} is about two entities, so name the second.`);
  const other = referenceOf(input.other);
  if (kind === 'alias' && [entity, other].some(({ cluster, namespace }) => cluster ?? namespace))
    throw invalid('entity: an alias holds in every cluster and namespace, so give only the two names.');
  if (placeOf(entity) === placeOf(other)) throw invalid('other: it is the same as entity.');
  return { kind, entity, other };
}

const placeOf = (reference?: EntityReference): string =>
  JSON.stringify([reference?.name, reference?.cluster, reference?.namespace]);

/** Whether two declarations answer the same question, so that the later takes the place of the earlier. */
export function isSameQuestion(a: Declaration, b: Declaration): boolean {
  const questionOf = ({ kind, entity, other }: Declaration): string =>
    kind === 'edge' || kind === 'no_edge' ? placeOf(entity) + placeOf(other) : kind + placeOf(entity);
  return questionOf(a) === questionOf(b);
}

/** Throws if a declaration conflicts with the others. Chains of aliases are refused, so there can be no cycle. */
export function checkBeside({ kind, entity, other }: Declaration, others: Declaration[]): void {
  if (others.length >= MAX_DECLARATIONS)
    throw new InquestError('CONFLICT', `A workspace may have at most ${MAX_DECLARATIONS} declarations.`);
  for (const alias of kind === 'alias' ? others.filter((one) => one.kind === 'alias') : []) {
    const otherName = alias.entity.name;
    const realName = alias.other?.name;
    if (otherName === other?.name)
      throw new InquestError('CONFLICT', `other: ${otherName} is itself another name of ${realName}. Use that name.`);
    if (realName === entity.name)
      throw new InquestError(
        'CONFLICT',
        `entity: ${otherName} is already another name of ${realName}. Declare this the other way round.`,
      );
  }
}
