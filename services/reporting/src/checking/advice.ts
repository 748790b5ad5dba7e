import { blank, type CaseFile, type Exhibit, type Problem } from './case-file';
import { clauseProblems } from './clauses';
import { IDENTIFIER, knownNames, mentionsIn } from './names';
import { quantitiesIn } from './quantities';
import { QUOTE } from './quotes';
import { CLOCK, DATE } from './times';

const CLAUSE_START =
  /[;；，。(（—]|[,.:](?= )|(?=(?<!-)\b(?:because|since|which|but|so|then|if|when|until|unless)\b|因为|由于)/gi;
/** Matches a clause that states how things are or were. */
const STATES_A_FACT =
  /\b(?:because|which|is|are|was|were|has|have|had|rose|fell|grew|went|takes|took|shows?|hit|now|currently|already|(?:reach|jump|dropp|climb|increas|spik|peak|fail|logg)ed)\b|因为|由于|目前|当前|现在|已经?|达到?|[升降涨跌][到至了]/i;
/** Matches a clause about a condition or the future. */
const SUPPOSES = /\b(?:if|when|until|unless|whether|once|should|ensure|make sure)\b|如果|若|直到|一旦|是否|确保/i;
/**
 * Matches the words before a figure that the advice itself proposes: a target, a wait, a port or a command's argument.
 */
const PROPOSES = new RegExp(
  String.raw`(?:\b(?:to|by|for|within|after|in|every|below|under|above|over|least|most|up to|add|wait|keep|use|set|try|allow|another|last|next|past|top|first|step|port|limit|interval|version|revision|status|http|(?:limit|timeout|maximum|minimum|size|threshold|ttl) of|(?:cap|alert|limit)\w* [\w §]{0,30}at|e\.g\.|such as|say)` +
    String.raw`(?: (?:about|around|roughly|an?))? |[=<>[:/-] ?|\s--?[a-z-]+ |(?:[到至为加等待每留口]|最近|过去|观察|超过|[高低]于|少于|第)约? ?)$`,
  'i',
);

/** The text without the figures that it proposes, so that only those that it gives as facts are left. */
function withoutProposals(text: string): string {
  const numeric = [DATE, CLOCK, IDENTIFIER].reduce((rest, pattern) => blank(rest, pattern, '§'), text);
  const starts = [0, ...[...numeric.matchAll(CLAUSE_START)].map(({ index }) => index)];
  let rest = text;
  let lastProposed = -Infinity;
  for (const { at, text: figure } of quantitiesIn(numeric)) {
    const before = numeric.slice(
      starts.findLast((start) => start <= at),
      at,
    );
    const endsRange = at - lastProposed <= 1;
    if (!SUPPOSES.test(before) && !endsRange && (STATES_A_FACT.test(before) || !PROPOSES.test(before))) continue;
    lastProposed = at + figure.length;
    rest = rest.slice(0, at) + '§'.repeat(figure.length) + rest.slice(lastProposed);
  }
  return rest;
}

/** Advice may propose any figure, but one that it gives as a fact must be in the evidence. */
export function adviceProblems(text: string, exhibits: Exhibit[], file: CaseFile): Problem[] {
  const names = knownNames(file);
  const { mentions, rest } = mentionsIn(blank(text, QUOTE, '§'), names);
  return clauseProblems(withoutProposals(rest), mentions, exhibits, names, '', text).filter(
    ({ fault }) => fault === 'number' || fault === 'time',
  );
}
