import type { CheckedClaim, Language, Statement } from '@inquest/contracts';
import { approvedCalls, inventedActions } from './actions';
import { adviceProblems } from './advice';
import { blank, wordsOf, type CaseFile, type Exhibit, type Problem } from './case-file';
import { clauseProblems } from './clauses';
import { isNamedIn, knownNames, mentionsIn, unknownNames } from './names';
import { unshownObjects } from './objects';
import { describeProblem } from './problem-wording';
import { factorOf } from './queries';
import { misquotes, QUOTE } from './quotes';
import { overreadsEmptiness, takesStance } from './stance';
import { showsFault, topicsIn } from './topics';

export type { CaseFile } from './case-file';

const ATTRIBUTED = /runbook|playbook|document|guide|\bcase\b|\bask\w*|question|手册|文档|案例|提问|问题中/i;
const REPORTING =
  /\b(?:runbook|document|alert|evidence|logs?|says?|shows?|advises|recommends|according|that|there|with|been|were|have)\b/gi;
/** A claim with no figure, time, quotation, direction or topic must take this share of its words from its evidence. */
const LEAST_OVERLAP = 0.5;

const termsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]{4,}|\p{Script=Han}{2}/gu) ?? [];

const isMadeUp = (exhibit: Exhibit): boolean => exhibit.status === 'ok' && factorOf(exhibit) === null;

function citationProblems({ kind, cites }: Statement, cited: Exhibit[]): Problem[] {
  if (!cites.length) return kind === 'suggestion' ? [] : [{ fault: 'uncited' }];
  return cites.flatMap((number): Problem[] => {
    const exhibit = cited.find((each) => each.number === number);
    if (exhibit && isMadeUp(exhibit)) return [{ fault: 'made_up', what: `E${number}` }];
    const status = exhibit?.status;
    return status === 'ok' || status === 'empty' ? [] : [{ fault: status ? 'failed' : 'missing', what: `E${number}` }];
  });
}

/**
 * A cause needs telemetry about the blamed entity itself. It is not enough that the alert names it, or that it is the
 * caller in a finding.
 */
function isAbout(blames: string, { kind, finding, ...exhibit }: Exhibit, names: string[]): boolean {
  if (finding)
    return (
      finding.kind !== 'alert' &&
      [finding.entity.name, finding.pod].some((name) => name?.toLowerCase() === blames.toLowerCase())
    );
  return kind === 'result' && isNamedIn(blames, { ...exhibit, kind, finding, title: '' }, names);
}

function contentProblems({ kind, text, blames }: Statement, cited: Exhibit[], file: CaseFile): Problem[] {
  const answered = cited.filter(({ status }) => status === 'ok');
  const names = knownNames(file);
  const exhibits = answered.length ? answered : cited;
  // The query says what a result is about, but its figures and words are the model's own, and prove nothing.
  const about = exhibits.map((exhibit) => `${wordsOf(exhibit)}\n${exhibit.query ?? ''}`).join('\n');
  const source = exhibits.map(wordsOf).join('\n');
  const { mentions, rest } = mentionsIn(blank(text, QUOTE, '§'), names);
  const unnamed = mentions.filter(
    ({ name }) =>
      !exhibits.some((exhibit) =>
        isNamedIn(name, exhibit.finding ? exhibit : { ...exhibit, title: `${exhibit.title}\n${exhibit.query}` }, names),
      ),
  );
  const problems: Problem[] = [
    ...[...unnamed.map(({ name }) => name), ...unknownNames(rest, about)].map((what): Problem => ({
      fault: 'name',
      what,
    })),
    ...unshownObjects(text, exhibits).map((what): Problem => ({ fault: 'object', what })),
    ...misquotes(text, source).map((what): Problem => ({ fault: 'quote', what })),
    ...(blames && !answered.some((exhibit) => isAbout(blames, exhibit, names))
      ? [{ fault: 'blame', what: blames } as const]
      : []),
  ];
  if (!answered.length) return overreadsEmptiness(rest) ? [{ fault: 'empty' }] : problems;
  if (answered.every((exhibit) => exhibit.kind === 'document' || exhibit.kind === 'question') && !ATTRIBUTED.test(text))
    return [{ fault: 'hearsay' }];

  // An invented service's name may look like any plain word, so a claim about a finding must name one of the finding's
  // entities.
  if (kind === 'claim' && !mentions.length && answered.every(({ finding }) => finding && finding.kind !== 'alert'))
    problems.push({ fault: 'no_subject' });
  const checkable =
    kind === 'cause' || /\d/.test(rest) || text.match(QUOTE) || takesStance(rest) || topicsIn(rest).length > 0;
  const terms = termsOf(rest.replace(REPORTING, ''));
  if (
    !checkable &&
    terms.filter((term) => source.toLowerCase().includes(term.slice(0, 5))).length < terms.length * LEAST_OVERLAP
  )
    problems.push({ fault: 'no_substance' });
  return [...problems, ...clauseProblems(rest, mentions, answered, names, `${source}\n${approvedCalls(file)}`, text)];
}

/** Checks a model's statement against the evidence that it cites. See docs/models.md for what that does and does not prove. */
export function check(statement: Statement, file: CaseFile, language: Language): CheckedClaim {
  const { kind, text, cites, fault, command } = statement;
  const cited = file.evidence.filter(({ number }) => cites.includes(number));
  const problems = citationProblems(statement, cited);
  if (!problems.length && kind === 'suggestion') {
    // Advice need not cite anything. Without a citation, it is checked against all the evidence.
    const exhibits = cited.length ? cited : file.evidence.filter((each) => each.status === 'ok' && !isMadeUp(each));
    problems.push(...adviceProblems(text, exhibits, file));
  } else if (!problems.length) problems.push(...contentProblems(statement, cited, file));
  problems.push(
    ...inventedActions(
      blank(text, QUOTE),
      cited
        .filter((exhibit) => exhibit.kind !== 'document')
        .map(wordsOf)
        .join('\n'),
      file,
    ).map((what): Problem => ({ fault: 'action', what })),
  );
  const evidenceIds = cited.map(({ id }) => id);
  if (!problems.length) {
    // The kind of fault picks the headline and the advice, such as a rollback, so it too needs evidence.
    const shown = fault && cited.some((exhibit) => exhibit.kind !== 'document' && showsFault(wordsOf(exhibit), fault));
    return {
      text,
      evidenceIds,
      ...(command && { command }),
      verification: kind === 'suggestion' ? 'suggested' : 'verified',
      ...(shown && { fault }),
    };
  }
  return {
    text,
    evidenceIds,
    ...(command && { command }),
    verification: 'unverified',
    problems: [...new Set(problems.map((problem) => describeProblem(problem, language)))],
  };
}
