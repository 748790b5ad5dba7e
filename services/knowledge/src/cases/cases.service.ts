import { Injectable } from '@nestjs/common';
import { can, found, InquestError, type Caller, type Input, type Output, type Payload } from '@inquest/contracts';
import {
  Database,
  insertRow,
  newId,
  Prisma,
  selectionOf,
  takeTurn,
  toPage,
  visibleTo,
  type Case,
  type DiagnosticView,
} from '@inquest/db';
import { announceDiagnostic, Outbox, Works, type JobContext } from '@inquest/jobs';
import { redact } from '@inquest/redaction';
import { Callers, Handles, type CallContext } from '@inquest/rpc';
import { correctionOf, UNCORRECTED } from './correction';
import { keyTerms } from './features';
import { disputesOf, foldedCases } from './folding';
import { audienceOf, regroup } from './groups';
import { occurrenceOf } from './occurrence';

const DIAGNOSTIC = `SELECT ${selectionOf(Prisma.DiagnosticViewScalarFieldEnum)},
  EXISTS (SELECT FROM v_backtest_diagnostics WHERE diagnostic_id = $2) AS "fromBacktest" FROM v_diagnostics WHERE workspace_id = $1 AND id = $2`;
const TAKE_CASE = `DELETE FROM cases WHERE workspace_id = $1 AND diagnostic_id = $2 RETURNING ${selectionOf(Prisma.CaseScalarFieldEnum)}`;
const RECOVERY = `SELECT recovery -> 'text' ->> $3::text AS text FROM v_recoveries WHERE workspace_id = $1 AND diagnostic_id = $2`;
const FIRST_DISPUTE = `SELECT vote.created_at AS "createdAt" FROM ${disputesOf('$2')} AND vote.workspace_id = $1 ORDER BY 1 LIMIT 1`;
const CORRECTED_IN_OUTAGE = `SELECT other_id AS id FROM v_same_outage o JOIN cases c ON c.diagnostic_id = o.other_id
  WHERE o.workspace_id = $1 AND o.diagnostic_id = $2 AND c.corrected_at IS NOT NULL`;
const REACHED_BY = 'SELECT diagnostic_id AS id FROM v_same_outage WHERE workspace_id = $1 AND other_id = $2';
const UNREVIEWED = {
  ...UNCORRECTED,
  confirmedAt: null,
  fix: null,
  fixedAt: null,
};

const termsOfCase = (row: Partial<Case>): string[] =>
  keyTerms(...[row.title, row.correctedCause ?? row.cause, row.fix, row.symptoms].map((text) => text ?? null));

@Injectable()
export class CasesService {
  constructor(
    private readonly db: Database,
    private readonly callers: Callers,
    private readonly outbox: Outbox,
  ) {}

  @Works('syncCase')
  async sync({ diagnosticId }: Payload<'syncCase'>, { workspaceId }: JobContext): Promise<void> {
    await this.reconcile(workspaceId, diagnosticId);
  }

  @Handles('listCases')
  async list({ limit, cursor }: Input<'listCases'>, { caller }: CallContext): Promise<Output<'listCases'>> {
    const cases = (await foldedCases(this.db, caller, { limit: limit + 1, before: cursor })).map(
      (folded) => folded.case,
    );
    return toPage(
      cases,
      limit,
      (item) => item,
      ({ diagnosticId }) => diagnosticId,
    );
  }

  @Handles('getCase')
  async get({ id }: Input<'getCase'>, { caller }: CallContext): Promise<Output<'getCase'>> {
    const row = await this.occurrence(caller, id);
    const [folded] = await foldedCases(this.db, caller, { limit: 1, of: id });
    return {
      case: folded?.case ?? null,
      awaitingConfirmation: Boolean(row?.partial && !row.confirmedAt && !row.correctedAt),
    };
  }

  @Handles('reviewCase')
  async review(input: Input<'reviewCase'>, context: CallContext): Promise<Output<'reviewCase'>> {
    const { id, confirmed, cause, entity, fix } = input;
    const { caller } = context;
    if (cause === null && entity)
      throw new InquestError(
        'INVALID_INPUT',
        'A null cause withdraws the correction, so it cannot come with an entity.',
      );
    const now = new Date();
    const correction = correctionOf(input, now);
    if (!(await this.occurrence(caller, id)))
      throw new InquestError('CONFLICT', 'Only a diagnosis that succeeded has a case.');
    if (confirmed && !correction) {
      const { case: current } = await this.get({ id }, context);
      if (current?.state === 'inconclusive')
        throw new InquestError('CONFLICT', 'This diagnosis named no cause to confirm. Say what the cause was.');
      if (current?.disputed)
        throw new InquestError(
          'CONFLICT',
          'Someone voted that this result was wrong. Say what the cause was, or have that vote dismissed.',
        );
    }
    if (cause === null) await this.withdraw(caller.workspaceId, id);
    const changes = {
      ...(confirmed && { confirmedAt: now }),
      ...correction,
      ...(fix !== undefined && { fix: redact(fix), fixedAt: now }),
    };
    await this.reconcile(caller.workspaceId, id, changes);
    return this.get({ id }, context);
  }

  /** Removes every correction of the outage, because otherwise an older one would take the place of the latest. */
  private async withdraw(workspaceId: string, diagnosticId: string): Promise<void> {
    for (const { id } of await this.db.query<{ id: string }>(CORRECTED_IN_OUTAGE, [workspaceId, diagnosticId]))
      await this.reconcile(workspaceId, id, UNCORRECTED);
  }

  /** The console asks as soon as the report exists, which may be before the job that stores the case has run. */
  private async occurrence(caller: Caller, diagnosticId: string): Promise<Case | null> {
    const { workspaceId } = caller;
    const visible = await this.db.prisma.diagnosticView.findFirst({
      where: { ...visibleTo(caller), id: diagnosticId },
      select: { shared: true, ownerId: true },
    });
    const audience = audienceOf(found(can(caller, 'diagnostics:read') ? visible : null, 'diagnosis'));
    const stored = await this.db.prisma.case.findFirst({ where: { workspaceId, diagnosticId, audience } });
    return stored ?? this.reconcile(workspaceId, diagnosticId);
  }

  /**
   * This is the only writer of a case. It makes the case agree with its diagnosis, and keeps or adds people's reviews.
   */
  private async reconcile(workspaceId: string, diagnosticId: string, review: Partial<Case> = {}): Promise<Case | null> {
    const language = await this.callers.languageOf(workspaceId);
    return this.db.sqlTransaction(async (tx) => {
      // Without the lock, a job that read the diagnosis just before its deletion could store the case after the purge.
      await takeTurn(tx, 'case', diagnosticId);
      const [diagnostic] = await tx.prepared.query<DiagnosticView & { fromBacktest: boolean }>(DIAGNOSTIC, [
        workspaceId,
        diagnosticId,
      ]);
      if (diagnostic && diagnostic.status !== 'succeeded') return null;
      const [before = null] = await tx.prepared.query<Case>(TAKE_CASE, [workspaceId, diagnosticId]);
      let after: Case | null = null;
      if (diagnostic) {
        const kept = before ?? { id: newId(), workspaceId, diagnosticId, ...UNREVIEWED };
        const [vote] = await tx.prepared.query<{ createdAt: Date }>(FIRST_DISPUTE, [workspaceId, diagnosticId]);
        const disputedAt = vote?.createdAt ?? null;
        const [checked] = await tx.prepared.query<{ text: string }>(RECOVERY, [workspaceId, diagnosticId, language]);
        const recovery = checked?.text ?? null;
        const fields = { ...kept, ...occurrenceOf(diagnostic, language), disputedAt, recovery, ...review };
        after = { ...fields, terms: termsOfCase(fields) };
        await insertRow(tx.prepared, 'cases', after);
      }
      await regroup(tx, before, after);
      if ('correctedAt' in review || 'fixedAt' in review) {
        for (const { id } of await tx.query<{ id: string }>(REACHED_BY, [workspaceId, diagnosticId]))
          await announceDiagnostic(this.outbox, tx, workspaceId, id);
      }
      return after;
    });
  }
}
