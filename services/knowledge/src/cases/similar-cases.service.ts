import { Injectable } from '@nestjs/common';
import {
  similarCase,
  type Caller,
  type Input,
  type KnowledgeCase,
  type Output,
  type SearchResult,
} from '@inquest/contracts';
import { Database } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { symptomsText, type Symptoms } from '../language/symptoms';
import { featuresOf, hasAlert, identifying, keyTerms, similarity, type Profile } from './features';
import { foldedCases, type CaseFilter, type FoldedCase } from './folding';

/** Of the cases that have anything in common with the question, this many of the latest are compared. */
const COMPARED = 300;
const SHOWN = 3;
/** The same alert with another cause just reaches this. A shared kind of fault and a few shared words do not. */
const MIN_SIMILARITY = 0.22;
/** A search has no findings, so a case must have the same alert, or most of the words. */
const MIN_WORDS_FOUND = 0.6;
/** Enough to put a case that a person vouched for, or that has a fix, before an equally similar one. */
const VOUCHED_BONUS = 0.05;

const bonus = ({ state, fix }: KnowledgeCase): number =>
  VOUCHED_BONUS * (Number(state === 'confirmed' || state === 'corrected') + Number(fix !== null));

/** A question is not an incident if its diagnosis found nothing and nobody added to it. */
const wasIncident = (past: FoldedCase): boolean => hasAlert(past) || Boolean(past.case.cause ?? past.case.fix);

function excerptOf({ state, cause, fix, symptoms, findings }: KnowledgeCase): string {
  const lines = [
    `Past incident (${state}): ${cause ?? 'no cause was found'}`,
    fix && `Fixed by: ${fix}`,
    symptoms,
    findings.map((text) => `- ${text}`).join('\n'),
  ];
  return lines.filter(Boolean).join('\n\n');
}

@Injectable()
export class SimilarCases {
  constructor(private readonly db: Database) {}

  @Handles('findSimilarCases')
  async find(
    { scope, outage, ...incident }: Input<'findSimilarCases'>,
    { caller }: CallContext,
  ): Promise<Output<'findSimilarCases'>> {
    if (scope.allowedIds?.length === 0) return { items: [] };
    const like = { features: featuresOf(incident), terms: keyTerms(symptomsText(incident)) };
    const best = await this.best(caller, { like, outage, personal: scope.personal }, MIN_SIMILARITY, (past) =>
      similarity(like, past),
    );
    return {
      items: best
        .filter(wasIncident)
        .slice(0, SHOWN)
        .map((past) => similarCase.parse(past.case)),
    };
  }

  async search(caller: Caller, symptoms: Symptoms, limit: number): Promise<SearchResult[]> {
    const like: Profile = {
      features: featuresOf({ ...symptoms, suspects: [], findings: [] }),
      terms: keyTerms(symptomsText(symptoms)),
    };
    const sameAlert = (past: Profile): boolean => like.features.some((feature) => past.features.includes(feature));
    const best = await this.best(caller, { like }, MIN_WORDS_FOUND, (past) => {
      const terms = new Set([...past.terms, ...keyTerms(past.case.cause, past.case.fix)]);
      return sameAlert(past) ? 1 : like.terms.filter((term) => terms.has(term)).length / like.terms.length;
    });
    return best.slice(0, limit).map((past) => ({
      documentId: past.case.id,
      knowledgeBaseId: null,
      diagnosticId: past.case.diagnosticId,
      documentName: past.case.title,
      type: 'case',
      section: null,
      excerpt: excerptOf(past.case),
      score: Number((past.score * 0.8).toFixed(4)),
      matchedBy: sameAlert(past) ? 'alert_name' : 'words',
    }));
  }

  /** One common word can fill the list with newer cases, so those with the same alert or culprit are then read too. */
  private async candidates(caller: Caller, filter: Omit<CaseFilter, 'limit'>): Promise<FoldedCase[]> {
    const latest = await foldedCases(this.db, caller, { ...filter, limit: COMPARED, named: 1 });
    const features = identifying(filter.like?.features ?? []);
    if (latest.length < COMPARED || !features.length) return latest;
    const before = latest.at(-1)?.case.diagnosticId;
    const like = { features, terms: [] };
    return [...latest, ...(await foldedCases(this.db, caller, { ...filter, like, before, limit: COMPARED, named: 1 }))];
  }

  private async best(
    caller: Caller,
    filter: Omit<CaseFilter, 'limit'>,
    floor: number,
    scoreOf: (past: FoldedCase) => number,
  ): Promise<(FoldedCase & { score: number })[]> {
    return (await this.candidates(caller, filter))
      .map((past) => ({ ...past, score: scoreOf(past) }))
      .filter((past) => past.score >= floor && !past.case.disputed)
      .sort((a, b) => b.score + bonus(b.case) - a.score - bonus(a.case));
  }
}
