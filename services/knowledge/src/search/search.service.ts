import { Injectable } from '@nestjs/common';
import {
  documentType,
  InquestError,
  type AlertInput,
  type Caller,
  type RetrievedDocument,
  type RunbookCheck,
  type Input,
  type Output,
  type SearchResult,
} from '@inquest/contracts';
import { Callers, Handles, type CallContext } from '@inquest/rpc';
import { SimilarCases } from '../cases/similar-cases.service';
import { labelsOf } from '../checks/placeholders';
import { isAboutCause, symptomsOf } from '../retrieval/cause';
import { Retriever, type Retrieved } from '../retrieval/retriever';

const PLAN_DOCUMENTS = 3;

function documentOf({ result }: Retrieved, checks: RunbookCheck[]): RetrievedDocument {
  const { documentId, knowledgeBaseId, documentName, type, section, excerpt, score } = result;
  return { documentId, knowledgeBaseId, documentName, type, section, excerpt, score, checks };
}

@Injectable()
export class SearchService {
  constructor(
    private readonly retriever: Retriever,
    private readonly cases: SimilarCases,
    private readonly callers: Callers,
  ) {}

  @Handles('searchKnowledge')
  async search(input: Input<'searchKnowledge'>, { caller }: CallContext): Promise<Output<'searchKnowledge'>> {
    const { query, alert, topK: limit, knowledgeBaseIds } = input;
    if (!query && !alert) throw new InquestError('INVALID_INPUT', 'Send a query, an alert, or both.');
    const types = [...new Set(input.types ?? documentType.options)];
    const scope = { personal: true, allowedIds: knowledgeBaseIds ?? null };
    const [{ items: documents, mode, note }, cases] = await Promise.all([
      this.retriever.retrieve(caller, { query, alert, scope, types, limit }),
      types.includes('case') && !knowledgeBaseIds ? this.cases.search(caller, { query, alert }, limit) : [],
    ]);
    // Past diagnoses only fill the places that documents leave.
    const items: SearchResult[] = [...documents.map(({ result }) => result), ...cases].slice(0, limit);
    return { items, mode, note };
  }

  @Handles('retrieveForPlan')
  async forPlan(input: Input<'retrieveForPlan'>, { caller }: CallContext): Promise<Output<'retrieveForPlan'>> {
    const {
      items: retrieved,
      note,
      hasRunbooks,
    } = await this.retriever.retrieve(caller, {
      ...input,
      types: documentType.options,
      limit: PLAN_DOCUMENTS,
    });
    const runbook = retrieved.find(({ result }) => result.type === 'runbook');
    const { checks, cutNote } = runbook ? await this.checksOf(runbook.chunks, input.alert, caller) : { checks: [] };
    const items = retrieved.map((found) => documentOf(found, found === runbook ? checks : []));
    return { items, note: [note, cutNote].filter(Boolean).join(' ') || null, hasRunbooks };
  }

  @Handles('retrieveForCause')
  async forCause(
    { suspect, scope }: Input<'retrieveForCause'>,
    { caller }: CallContext,
  ): Promise<Output<'retrieveForCause'>> {
    // Each language is searched separately, because a runbook would lose points for lacking the other language's words.
    const searches = (['en', 'zh'] as const).map((language) =>
      this.retriever.retrieve(caller, {
        ...symptomsOf(suspect, language),
        scope,
        types: ['runbook'],
        limit: 1,
        accepts: (match) => isAboutCause(match, suspect),
      }),
    );
    const [best] = (await Promise.all(searches))
      .flatMap(({ items }) => items)
      .sort((a, b) => b.result.score - a.result.score);
    if (!best) return { items: [] };
    // This runbook's checks are about the suspect, which is often not the service that alerted.
    const labels = { ...(suspect.kind === 'service' && { service: suspect.name }), ...suspect.labels };
    const { checks } = await this.checksOf(best.chunks, { labels, annotations: {} }, caller);
    return { items: [documentOf(best, checks)] };
  }

  private async checksOf(
    chunks: string[],
    alert: AlertInput | null,
    { workspaceId }: Caller,
  ): Promise<{ checks: RunbookCheck[]; cutNote?: string }> {
    const { checksOf, MAX_CHECKS } = await import('../checks/checks');
    const checks = checksOf(chunks, labelsOf(alert));
    if (checks.length <= MAX_CHECKS) return { checks };
    const cutNote = {
      en: `The runbook has more than ${MAX_CHECKS} checks. The rest were not run, and are not listed here.`,
      zh: `运行手册中的检查超过 ${MAX_CHECKS} 项，其余的没有执行，也未在此列出。`,
    }[await this.callers.languageOf(workspaceId)];
    return { checks: checks.slice(0, MAX_CHECKS), cutNote };
  }
}
