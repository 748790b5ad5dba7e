import type { Question } from './question';
import type { Signals } from './signals';

export interface Relation {
  /** The topic's title is an alert's name. */
  forOneAlert: boolean;
  /** It is the introduction to a page of alerts. */
  introduces: boolean;
  /** Its text has the name of the alert in question. */
  mentionsAlert: boolean;
  /** It is the page of the alerting service, and that page has no sections for single alerts. */
  isServicePage: boolean;
  /** By the embedding model: 0 is as near as unrelated alerts are to each other, and 1 the same meaning. */
  nearness: number;
}

// The points are the rounded weights of a choice model, with "no runbook" as one choice, fitted on public runbooks and
// their alerts (docs/knowledge.md). They are log-odds: 2.3 more makes a topic ten times likelier to be the one.
const POINTS = {
  strength: 5.7,
  phrases: 5.5,
  lead: 2.5,
  titleWords: 7,
  titleRarity: 4.4,
  untitled: 5.2,
  forOneAlert: -0.7,
};
/** An alert with a telling name is unlikely to belong to a runbook named for another, and less so the more the names differ. */
const OTHER_ALERT = { any: -5.5, byDifference: -7 };
/** With these, three in four alerts that have no runbook get none, even when their name says nothing. */
const NEEDED = 9.5;

// The rest are set by reasoning: the public sets have no such pages.
/** A sentence for a title has words that no alert would, so its misses count for less. */
const PROSE_TITLE = { floor: 2, share: 0.8 };
/** In another alert's runbook, a mention is mostly a "see also". Anywhere else, it is how a page says what it covers. */
const MENTION = { inOtherAlert: 3, elsewhere: 8 };
/** A title that lies wholly within the alert's name, as `BackupFailed` in `OrdersBackupFailed`, covers a family of alerts. */
const FAMILY = -1;
const SERVICE_PAGE = 3;
/** A page with a section for each alert would have one for this alert too. */
const INTRODUCTION = -6;
/** Nearness past the first adds points; past the second it is enough by itself, unless the names disagree. */
const NEARNESS = { counts: 0.25, enough: 0.5, points: 16 };
/** People type a few words and expect the pages that have most of them, or some of them and half of the title. */
const ENOUGH_OF_A_QUERY = { found: 0.65, foundWithTitle: 0.4, title: 0.5 };

function titlePoints({ title }: Signals, forOneAlert: boolean): number {
  if (!title) return POINTS.untitled;
  const points = POINTS.titleWords * title.words + POINTS.titleRarity * title.rarity ** 2;
  return forOneAlert ? points + POINTS.forOneAlert : PROSE_TITLE.floor + PROSE_TITLE.share * points;
}

function namePoints(
  { title }: Signals,
  { forOneAlert, introduces, mentionsAlert }: Relation,
  { nameSpeaks, isAlert }: Question,
): number {
  if (mentionsAlert) return forOneAlert ? MENTION.inOtherAlert : MENTION.elsewhere;
  if (introduces && isAlert) return INTRODUCTION;
  if (!forOneAlert || !nameSpeaks) return 0;
  const difference = 1 - (title?.inName ?? 0);
  return difference ? OTHER_ALERT.any + OTHER_ALERT.byDifference * difference : FAMILY;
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
    POINTS.lead * signals.lead +
    titlePoints(signals, relation.forOneAlert) +
    forName +
    (relation.isServicePage ? SERVICE_PAGE : 0);
  const margin = forWords + NEARNESS.points * Math.max(0, relation.nearness - NEARNESS.counts) - NEEDED;
  if (forWords >= NEEDED || (!question.isAlert && answersQuery(signals))) return { margin, by: 'words' };
  return { margin, by: margin >= 0 || (relation.nearness >= NEARNESS.enough && forName >= FAMILY) ? 'meaning' : null };
}
