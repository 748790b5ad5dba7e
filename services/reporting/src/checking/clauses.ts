import { unshownActions } from './actions';
import { blank, wordsOf, type Exhibit, type Problem } from './case-file';
import { agrees, figuresOf, intervalsOf } from './figures';
import { unshownMechanisms } from './mechanisms';
import { IDENTIFIER, isNamedIn, type Mention } from './names';
import { quantitiesIn, QUANTITY } from './quantities';
import { stanceProblems } from './stance';
import { CLOCK, clocksIn, DATE, datesIn, hasClock, hasDate } from './times';
import { covers, topicsIn } from './topics';

const BREAK = /[;；，。]|[,.](?!\d)|\b(?:and|but|while|whereas)\b|而|同时/gi;
const INTERVAL =
  /\b(?:for|later|after|before|lasting|lasted|within|ahead|earlier|apart)\b|持续|[之以]?[后前]|[早晚]了?|内/i;

/**
 * Checks each clause against the cited evidence that has its names and its topic. A figure from one finding then cannot
 * support a clause about another. `text` has its quotations and known names blanked, and `shown` is all that the
 * evidence and the approved calls say. `claim` is the sentence as it was written.
 */
export function clauseProblems(
  text: string,
  mentions: Mention[],
  cited: Exhibit[],
  names: string[],
  shown: string,
  claim: string,
): Problem[] {
  const clocks = clocksIn(blank(text, DATE));
  const numeric = [DATE, CLOCK, IDENTIFIER].reduce((rest, pattern) => blank(rest, pattern, '§'), text);
  const quantities = quantitiesIn(numeric);
  const worded = numeric.replace(QUANTITY, (match) => (/\d/.test(match) ? '#'.repeat(match.length) : match));
  const ends = [...[...worded.matchAll(BREAK)].map(({ index }) => index), text.length];
  const narrow = (exhibits: Exhibit[], fits: (exhibit: Exhibit) => boolean): Exhibit[] =>
    exhibits.some(fits) ? exhibits.filter(fits) : exhibits;

  const problems: Problem[] = datesIn(text).flatMap(({ text: what, day }) =>
    cited.some((exhibit) => hasDate(day, exhibit)) ? [] : [{ fault: 'time', what }],
  );
  let start = 0;
  let subject = cited;
  let focus = cited;
  for (const end of ends) {
    const within = <Item extends { at: number }>(items: Item[]): Item[] =>
      items.filter(({ at }) => at >= start && at < end);
    const clause = worded.slice(start, end);
    const named = within(mentions);
    if (/^[;；。.]/.test(clause)) focus = subject = cited;
    if (named.length)
      focus = subject = narrow(cited, (exhibit) => named.some(({ name }) => isNamedIn(name, exhibit, names)));
    const topics = topicsIn(text.slice(start, end));
    if (topics.length) focus = narrow(subject, (exhibit) => topics.some((topic) => covers(wordsOf(exhibit), topic)));

    const figures = [...focus.flatMap(figuresOf), ...(INTERVAL.test(clause) ? intervalsOf(cited) : [])];
    problems.push(
      ...topics
        .filter((topic) => !subject.some((exhibit) => covers(wordsOf(exhibit), topic)))
        .map((what): Problem => ({ fault: 'topic', what })),
      ...unshownMechanisms(text.slice(start, end), claim, subject).map((what): Problem => ({
        fault: 'mechanism',
        what,
      })),
      ...within(quantities)
        .filter((quantity) => !figures.some((figure) => agrees(quantity, figure)))
        .map(({ text: what }): Problem => ({ fault: 'number', what })),
      ...within(clocks)
        .filter((clock) => !focus.some((exhibit) => hasClock(clock, exhibit)))
        .map(({ text: what }): Problem => ({ fault: 'time', what })),
      ...stanceProblems(clause, focus),
      ...(within([...quantities, ...clocks]).length ? [] : unshownActions(clause, shown)).map((what): Problem => ({
        fault: 'action',
        what,
      })),
    );
    start = end;
  }
  return problems;
}
