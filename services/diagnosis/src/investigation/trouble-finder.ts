import { Injectable } from '@nestjs/common';
import type { AvailableTool } from '@inquest/contracts';
import { Engine } from '../analysis/engine';
import { EngineInputs, hasTelemetry } from '../analysis/engine-inputs';
import type { ActiveRun } from '../steps/active-run';
import { scanPlan } from '../steps/plan';
import { ToolCalls } from '../steps/tool-calls';
import { namedMoment, subjectOfRun } from '../subject/subject';

/** In a longer range, the samples are too coarse to tell a cause from its effects, and may hold several faults. */
const LONG_RANGE_MS = 30 * 60_000;

/**
 * Narrows a question about a long range, such as "yesterday", to the worst trouble in it, and one about a moment, such
 * as "at 14:00", to the trouble nearest to that. With none, the range stays whole.
 */
@Injectable()
export class TroubleFinder {
  constructor(
    private readonly toolCalls: ToolCalls,
    private readonly inputs: EngineInputs,
    private readonly engine: Engine,
  ) {}

  async narrow(active: ActiveRun, tools: AvailableTool[]): Promise<void> {
    const { diagnostic, subject, journal } = active;
    const end = Date.parse(subject.to);
    const isLong = diagnostic.from && end - diagnostic.from.getTime() > LONG_RANGE_MS;
    // An alert already says when its trouble began.
    const isDated = subject.alert && diagnostic.noticedAt.getTime() !== diagnostic.from?.getTime();
    const moment = namedMoment(diagnostic)?.getTime() ?? null;
    if ((!isLong && moment === null) || isDated || diagnostic.troubleFrom || journal.reached('execute', 1)) return;

    const scans = (await this.toolCalls.runAll(active, scanPlan(tools))).filter(hasTelemetry);
    if (!scans.length) return;
    const { question, sources } = await this.inputs.of(diagnostic, scans);
    const input = { question: { ...question, until: end }, sources };
    const troubleStart = await this.engine.threadsFor(active).run('findTrouble', { input, moment });
    if (!troubleStart) return;

    const goesOn = troubleStart.ongoing && !subject.past;
    const found = {
      troubleFrom: new Date(goesOn ? troubleStart.onset : troubleStart.from),
      troubleTo: goesOn ? null : new Date(Math.min(troubleStart.to, end)),
    };
    Object.assign(diagnostic, found);
    active.subject = subjectOfRun(diagnostic, { ...active.run, startedAt: active.startedAt }, null);
    journal.commitSoon({ diagnostic: found });
  }
}
