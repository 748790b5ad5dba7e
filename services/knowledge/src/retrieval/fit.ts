import type { Question } from './question';
import type { Signals } from './signals';
import type { Standing } from './standing';

export interface Relation extends Standing {
  /** The topic's title is an alert's name. */
  forOneAlert: boolean;
  /** It is the introduction to a page of alerts. */
  introduces: boolean;
  /** Its text has the name of the alert in question. */
  mentionsAlert: boolean;
  /** Its title and the alert's name have the same first word. */
  startsAsAlert: boolean;
  /** It is the page of the alerting service, and that page has no sections for single alerts. */
  isServicePage: boolean;
  /**
   * Nearness in meaning, by the embedding model. At 0 it is that of unrelated alerts, and at 1 the meaning is the same.
   */
  nearness: number;
}

// The points are the rounded weights of a choice model, with "no runbook" as one choice, fitted on public runbooks and
// their alerts (docs/figures.md). They are log-odds: 2.3 more makes a topic ten times likelier to be the one.
const POINTS = {
  strength: 5.8,
  phrases: 4,
  title: 6.3,
  /** With no title, the opening sentences stand in for one. */
  untitled: 1.7,
  untitledLead: 4.6,
  ofBest: 2.8,
  rivals: -1.9,
  support: 1,
};
/**
 * Teams rename alerts and borrow runbooks, so another alert's name in the title costs little. It costs more when the two
 * names start alike, since they are then likely to be two rules of one set.
 */
const OTHER_ALERT = { any: -1, sibling: -2.9 };
/**
 * The points that a runbook needs. With this value, the right runbook comes first more often than with plain BM25 in
 * each fitted set, even without a title.
 */
const NEEDED = 7.9;

// The rest are set by reasoning: the public sets have no such pages.
/**
 * In another alert's runbook, a mention of this alert is mostly a "see also". Anywhere else, it says that the page
 * covers the alert, which is enough.
 */
const MENTION = { inOtherAlert: 1.7, elsewhere: 4 };
const SERVICE_PAGE = 3;
/** An introduction scores low, because a page that covered this alert would have a section for it. */
const INTRODUCTION = -6;
/** Nearness above `counts` adds points. Above `enough` it suffices by itself, unless the alert names disagree. */
const NEARNESS = { counts: 0.25, enough: 0.5, points: 16 };
/** People type a few words and expect the pages that have most of them, or some of them and half of the title. */
const ENOUGH_OF_A_QUERY = { found: 0.65, foundWithTitle: 0.4, title: 0.5 };

function titlePoints({ title, lead }: Signals): number {
  return title ? POINTS.title * title.rarity ** 2 : POINTS.untitled + POINTS.untitledLead * lead;
}

function namePoints(
  { title }: Signals,
  { forOneAlert, introduces, mentionsAlert, startsAsAlert }: Relation,
  { hasMeaningfulName, isAlert }: Question,
): number {
  if (mentionsAlert) return forOneAlert ? MENTION.inOtherAlert : MENTION.elsewhere;
  if (introduces && isAlert) return INTRODUCTION;
  if (!forOneAlert || !hasMeaningfulName) return 0;
  // A title that lies wholly within the alert's name, as `BackupFailed` in `BackupFailedTwice`, covers a family of alerts.
  return startsAsAlert && title?.inName !== 1 ? OTHER_ALERT.sibling : OTHER_ALERT.any;
}

function answersQuery({ found, title }: Signals): boolean {
  const titled = (title?.words ?? 0) >= ENOUGH_OF_A_QUERY.title;
  return found >= (titled ? ENOUGH_OF_A_QUERY.foundWithTitle : ENOUGH_OF_A_QUERY.found);
}

export interface Fit {
  /** Above 0 when the topic is likelier to be the runbook than that there is none. */
  margin: number;
  /** What makes it fit. Null if it does not. */
  by: 'words' | 'meaning' | null;
}

export function fitOf(signals: Signals, relation: Relation, question: Question): Fit {
  const forName = namePoints(signals, relation, question);
  const forWords =
    POINTS.strength * signals.strength +
    POINTS.phrases * signals.phrases +
    POINTS.ofBest * relation.ofBest +
    POINTS.rivals * relation.rivals +
    POINTS.support * relation.support +
    titlePoints(signals) +
    forName +
    (relation.isServicePage ? SERVICE_PAGE : 0);
  const margin = forWords + NEARNESS.points * Math.max(0, relation.nearness - NEARNESS.counts) - NEEDED;
  const coversAlert = relation.mentionsAlert && !relation.forOneAlert;
  if (forWords >= NEEDED || coversAlert || (!question.isAlert && answersQuery(signals))) return { margin, by: 'words' };
  return { margin, by: margin >= 0 || (relation.nearness >= NEARNESS.enough && forName >= 0) ? 'meaning' : null };
}
