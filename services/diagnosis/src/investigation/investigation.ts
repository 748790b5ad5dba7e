import { Injectable } from '@nestjs/common';
import type { AvailableTool } from '@inquest/contracts';
import { Analyser } from '../analysis/analyser';
import { Inquiry } from '../inquiry/inquiry';
import { enter, type ActiveRun, type Ending } from '../steps/active-run';
import { Conclusion } from './conclusion';
import { Checks } from '../system/checks.service';
import { Groundwork, type Retrieval } from '../steps/groundwork';
import { causeRunbookAmong, closerPlan, openingPlan, runbookAmong, runbookPlan, type ToolRequest } from '../steps/plan';
import { ToolCalls } from '../steps/tool-calls';
import { TroubleFinder } from './trouble-finder';

/**
 * Runs a diagnosis from plan to report. Each part skips what the journal already holds, so a resumed run can start
 * over.
 */
@Injectable()
export class Investigation {
  constructor(
    private readonly groundwork: Groundwork,
    private readonly toolCalls: ToolCalls,
    private readonly troubleFinder: TroubleFinder,
    private readonly analyser: Analyser,
    private readonly inquiry: Inquiry,
    private readonly conclusion: Conclusion,
    private readonly checks: Checks,
  ) {}

  async run(active: ActiveRun): Promise<Ending> {
    this.analyser.warmUp(active);
    const { tools, opening, retrieval } = await this.plan(active);

    enter(active, 'execute', 1);
    await this.toolCalls.runAll(active, opening);
    await this.analyser.analyse(active, 1);

    const closer = closerPlan(tools, active.subject.suspects.length > 0);
    if (closer.length) {
      enter(active, 'replan', 2);
      await this.toolCalls.runAll(active, closer);
      await this.analyser.analyse(active, 2);
    }

    if (retrieval?.hasRunbooks) {
      const runbook = causeRunbookAmong(await this.groundwork.retrieveByCause(active), retrieval.items);
      await this.toolCalls.runAll(active, runbookPlan(tools, runbook?.checks ?? [], 2));
    }

    const model = active.diagnostic.useModel ? await this.inquiry.diagnose(active, tools) : null;
    enter(active, 'report', 0);
    return this.conclusion.report(active, model);
  }

  private async plan(
    active: ActiveRun,
  ): Promise<{ tools: AvailableTool[]; opening: ToolRequest[]; retrieval: Retrieval | null }> {
    const { journal, diagnostic } = active;
    enter(active, 'plan', 0);
    this.groundwork.recordSubject(active);
    // A snapshot may be of another time or another system, so live data would only mislead.
    const live = !diagnostic.fromSnapshot;
    const [discovery, , retrieval, checks] = await Promise.all([
      live ? this.groundwork.discover(active) : null,
      live ? this.groundwork.readChanges(active) : this.groundwork.openSnapshot(active),
      this.groundwork.retrieve(active),
      this.checks.of(diagnostic.workspaceId),
      this.analyser.readDeclarations(active),
    ]);
    if (checks.length) active.subject.checks = checks;
    const tools = discovery?.result ?? [];
    await this.troubleFinder.narrow(active, tools);
    const runbook = runbookAmong(retrieval.result?.items ?? []);
    if (!diagnostic.planOrigin) {
      const planOrigin = runbook ? 'runbook' : 'generic';
      journal.commitSoon({ diagnostic: { planOrigin }, events: [{ type: 'plan', channel: 'task', planOrigin }] });
    }
    return { tools, opening: openingPlan(tools, runbook?.checks ?? []), retrieval: retrieval.result };
  }
}
