import type { SearchResult } from '@inquest/contracts';
import { Field, FIELD_MASK } from '../indexing/fields';
import type { Entry } from './base-index';
import { inOrder, type Collection } from './collection';
import { linkedBy } from './links';
import type { Question } from './question';
import { signalsOf } from './signals';

export interface Match {
  entry: Entry;
  score: number;
  matchedBy: SearchResult['matchedBy'];
}

const CANDIDATES = 60;

/** The best topic of each document that fits, best first. */
export function rank(question: Question, collection: Collection, limit: number): Match[] {
  const { alertName, links } = question;
  const linked = links
    .map((link) => linkedBy(link, collection.documents()))
    .filter((entries) => entries.length === 1)
    .flat();
  const named = alertName === null ? [] : collection.entriesWith(alertName).slice(0, CANDIDATES);
  const matches: Match[] = linked.map((entry) => ({ entry, score: 1, matchedBy: 'runbook_url' }));
  for (const entry of new Set([...named, ...collection.candidates(question, CANDIDATES + limit)])) {
    const { asked, title, phrases } = signalsOf(entry.topic, question, collection);
    const fit = 0.5 * asked + 0.35 * title + 0.15 * phrases;
    const own =
      named.includes(entry) && (entry.topic.fields[entry.topic.terms.indexOf(alertName!)]! & FIELD_MASK) === Field.Name;
    if (own) matches.push({ entry, score: 0.9 + fit / 10, matchedBy: 'alert_name' });
    else if (fit > 0.3) matches.push({ entry, score: fit * 0.9, matchedBy: 'words' });
  }
  matches.sort((a, b) => b.score - a.score || inOrder(a.entry, b.entry));
  const seen = new Set<string>();
  return matches.filter(({ entry }) => !seen.has(entry.document.id) && seen.add(entry.document.id)).slice(0, limit);
}
