import { Injectable } from '@nestjs/common';
import type { Input, Output, Suspect } from '@inquest/contracts';
import { Database, iso } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { check, type CaseFile } from './check';

const SUSPECTS = `SELECT analysis -> 'suspects' AS suspects FROM v_diagnostics WHERE workspace_id = $1 AND id = $2`;

@Injectable()
export class CheckingService {
  constructor(private readonly db: Database) {}

  /** This reads the evidence itself, and only that of this diagnostic, so nothing else can be cited. */
  @Handles('checkStatements')
  async checkStatements(
    { diagnosticId, language, statements }: Input<'checkStatements'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'checkStatements'>> {
    const where = { workspaceId, diagnosticId };
    const [rows, actions, [diagnostic]] = await Promise.all([
      this.db.prisma.evidenceView.findMany({ where, orderBy: { number: 'asc' } }),
      this.db.prisma.toolAuditView.findMany({
        where: { ...where, approvedByName: { not: null }, status: { in: ['ok', 'empty'] } },
      }),
      this.db.query<{ suspects: Suspect[] | null }>(SUSPECTS, [workspaceId, diagnosticId]),
    ]);
    const suspects = diagnostic?.suspects?.filter(({ namedByModel }) => !namedByModel) ?? [];
    const evidence = rows.map((row) => ({
      ...row,
      from: iso(row.from),
      to: iso(row.to),
      mechanisms: suspects.flatMap(({ findingIds, title }) => (title && findingIds.includes(row.id) ? title.en : [])),
    })) as unknown as CaseFile['evidence'];
    return { claims: statements.map((statement) => check(statement, { evidence, actions }, language)) };
  }
}
