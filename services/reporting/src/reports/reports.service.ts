import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { found, type Input, type Output, type Payload, type ReportFacts } from '@inquest/contracts';
import { Database, newId, toJson } from '@inquest/db';
import { Works, type JobContext } from '@inquest/jobs';
import { Handles, type CallContext } from '@inquest/rpc';
import { compose, composeReply, type Composed } from '../composing/compose';

const COLUMNS = 'id, workspace_id, diagnostic_id, run_id, digest, language, headline, sections, markdown, created_at';

@Injectable()
export class ReportsService {
  constructor(private readonly db: Database) {}

  @Handles('writeReport')
  writeReport(facts: Input<'writeReport'>, { caller }: CallContext): Promise<Output<'writeReport'>> {
    return this.store(caller.workspaceId, facts, compose(facts));
  }

  @Handles('writeReply')
  writeReply(facts: Input<'writeReply'>, { caller }: CallContext): Promise<Output<'writeReply'>> {
    return this.store(caller.workspaceId, facts, composeReply(facts));
  }

  /** Asked again with the same facts, it gives the report that it stored the first time. */
  private async store(
    workspaceId: string,
    { diagnosticId, runId, language }: Pick<ReportFacts, 'diagnosticId' | 'runId' | 'language'>,
    { headline, sections, markdown }: Composed,
  ): Promise<Output<'writeReport'>> {
    const digest = createHash('sha256').update(runId).update(markdown).digest('base64url');
    const row = {
      id: newId(),
      workspace_id: workspaceId,
      diagnostic_id: diagnosticId,
      run_id: runId,
      digest,
      language,
      headline,
      sections,
      markdown,
      created_at: new Date(),
    };
    const [stored] = await this.db.prepared.query<{ id: string }>(
      `INSERT INTO reports (${COLUMNS}) SELECT ${COLUMNS} FROM json_populate_record(NULL::reports, $1)
       ON CONFLICT (diagnostic_id, digest) DO UPDATE SET digest = excluded.digest RETURNING id`,
      [toJson(row)],
    );
    return { reportId: found(stored, 'report').id, headline, markdown };
  }

  @Works('purgeReports')
  async purge({ diagnosticId }: Payload<'purgeReports'>, { workspaceId }: JobContext): Promise<void> {
    await this.db.prisma.report.deleteMany({ where: { workspaceId, diagnosticId } });
  }
}
