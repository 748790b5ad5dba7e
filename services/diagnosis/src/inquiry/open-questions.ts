import { isInferred } from '@inquest/analysis/edge-origins';
import { isWorthShowing, levelOf } from '@inquest/analysis/fault-names';
import type { Analysis, Suspect } from '@inquest/contracts';

const MAX_GAPS = 3;

function assumedLinks({ path }: Suspect, { edges }: Analysis): string[] {
  return path.slice(1).flatMap((next, at) => {
    const ends = [path[at], next];
    const between = edges.filter(({ from, to }) => ends.includes(from) && ends.includes(to));
    return between.every(isInferred) ? [`Does ${next} really depend on ${path[at]}? No source shows it.`] : [];
  });
}

/** What the engine could not settle, the most decisive first. These are where a model's tool calls can change the answer. */
export function openQuestions(analysis: Analysis): string[] {
  const [first, second] = analysis.suspects.filter(isWorthShowing);
  const sure = analysis.verdict === 'root_cause' && first && levelOf(first.confidence) === 'high';
  const questions: string[] = [];
  if (!first) questions.push('What is wrong, if anything? No entity stood out.');
  else if (second && !sure && !second.separate) questions.push(`Is the cause ${first.name} or ${second.name}?`);
  else if (!sure) questions.push(`Is ${first.name} the cause, or is something that it depends on?`);
  // A mechanism's code names its technology, as in `postgres.blocked`. Without a title, only the symptom is known.
  if (first && !first.title) questions.push(`What is the mechanism in ${first.name}? Only its symptom was found.`);
  return [
    ...questions,
    ...(analysis.unexamined ?? []).map(({ en }) => en),
    ...(first ? assumedLinks(first, analysis) : []),
    ...analysis.gaps.slice(0, MAX_GAPS).map(({ en }) => `Not read: ${en}`),
  ];
}
