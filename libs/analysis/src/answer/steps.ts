import type { Analysis, Language, Suspect } from '@inquest/contracts';
import { clockOf, WORDS } from './words';

export interface Step {
  text: string;
  command?: string;
}

/** When no check gave advice, it is derived from the kind of fault and from what has already been read. */
function generalAdvice(suspect: Suspect, { findings, signals }: Analysis, language: Language): string {
  const words = WORDS[language];
  const { name, kind, fault, findingIds } = suspect;
  const cited = findings.filter(({ id }) => findingIds.includes(id));
  const route = cited.find(({ code }) => code === 'route.slow_alone')?.params?.route;
  const isLogged = cited.some(
    (finding) => finding.kind === 'log' && finding.direction !== 'gone' && finding.direction !== 'down',
  );
  if (fault === 'latency' && typeof route === 'string') return words.slowRoute(name, route);
  if (fault === 'latency' && kind === 'database') return words.slowStore(name);
  if (fault === 'errors' && isLogged) return words.loggedError(name);
  return fault === 'errors' && signals?.includes('logs') ? words.silentErrors(name) : words.advice[fault](name);
}

export function stepsFor(suspect: Suspect, analysis: Analysis, language: Language): Step[] {
  if (!suspect.advice?.length) return [{ text: generalAdvice(suspect, analysis, language) }];
  return suspect.advice.map(({ text, command }) => ({ text: text[language], command }));
}

/** The next steps that would settle the question, when no cause was found. */
export function stepsWithoutCause(analysis: Analysis, lead: Suspect | undefined, language: Language): Step[] {
  const words = WORDS[language];
  const { condition } = analysis;
  if (condition) return [{ text: condition.endedAt ? words.lookBack(clockOf(condition.endedAt)) : words.ifStillSeen }];
  const [step] = lead ? stepsFor(lead, analysis, language) : [];
  return [step ? { ...step, text: words.settle(step.text) } : { text: words.askAgain }];
}
