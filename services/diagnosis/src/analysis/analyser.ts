import { Injectable } from '@nestjs/common';
import type { Declaration } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { announceDiagnostic, Outbox } from '@inquest/jobs';
import { focusOf } from '../subject/subject';
import { statusEntry, type ActiveRun } from '../steps/active-run';
import { Declarations } from '../system/declarations.service';
import { isScan } from '../steps/steps';
import { SystemModels } from '../system/system-models.service';
import { Engine } from './engine';
import { EngineInputs, hasTelemetry } from './engine-inputs';
import { asEvidence } from './finding-evidence';

@Injectable()
export class Analyser {
  constructor(
    private readonly engine: Engine,
    private readonly inputs: EngineInputs,
    private readonly db: Database,
    private readonly outbox: Outbox,
    private readonly systemModels: SystemModels,
    private readonly declarations: Declarations,
  ) {}

  warmUp(active: ActiveRun): void {
    this.engine.threadsFor(active).warmUp();
  }

  /** Stores a copy of the declarations for this diagnosis to use. A snapshot brings its own declarations. */
  async readDeclarations({ journal, diagnostic, subject }: ActiveRun): Promise<void> {
    if (diagnostic.fromSnapshot) return;
    if (!diagnostic.declarations) {
      const declarations = await this.declarations.of(diagnostic.workspaceId);
      diagnostic.declarations = declarations;
      journal.commitSoon({ diagnostic: { declarations } });
    }
    const all = diagnostic.declarations as Declaration[];
    subject.declarations = all.filter(({ kind }) => kind === 'edge' || kind === 'alias');
  }

  /**
   * Ranks all that the run has read so far, and publishes the verdict. If nothing new was read, the last verdict stays.
   */
  async analyse(active: ActiveRun, round: number): Promise<void> {
    const { journal, diagnostic } = active;
    const sources = journal.steps.filter((step) => hasTelemetry(step) && !isScan(step));
    if (journal.reached('analyse', round) || (active.analysis && sources.length === diagnostic.analysedStepIds.length))
      return;
    journal.commitSoon(statusEntry(active.run, 'running', 'analyse'));

    const input = await this.inputs.of(diagnostic, sources);
    const { analysis: fresh, model } = await this.engine.threadsFor(active).run('analyse', input);
    const { analysis, added } = asEvidence(journal, fresh, sources, active.language);
    const { verdict, suspects } = analysis;
    diagnostic.analysedStepIds = sources.map(({ id }) => id);
    journal.commitSoon({
      evidence: added,
      checkpoints: [journal.checkpoint('analyse', round)],
      diagnostic: {
        analysis,
        verdict,
        analysedStepIds: diagnostic.analysedStepIds,
        ...(!active.analysis && { verdictAt: new Date().toISOString() }),
      },
      events: [{ type: 'verdict', channel: 'analysis', verdict, suspects }],
    });
    active.analysis = analysis;
    Object.assign(active.subject, focusOf(analysis));
    if (diagnostic.incidentId) {
      await journal.flushed();
      await this.db.sqlTransaction((tx) => announceDiagnostic(this.outbox, tx, diagnostic.workspaceId, diagnostic.id));
    }
    // A private diagnosis, a snapshot or a backtest must not change the workspace's model of its system.
    if (diagnostic.shared && !diagnostic.fromSnapshot && !active.subject.backtest) {
      await journal.flushed();
      await this.systemModels.remember(diagnostic.workspaceId, model, active.subject.to);
    }
  }
}
