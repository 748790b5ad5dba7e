import { Module } from '@nestjs/common';
import { Accounts, Catalogue, Llm } from '@inquest/llm';
import { AgentsService } from './agents/agents.service';
import { Analyser } from './analysis/analyser';
import { Engine } from './analysis/engine';
import { EngineInputs } from './analysis/engine-inputs';
import { AnalysedData } from './diagnostics/analysed-data';
import { EntityAccountsService } from './diagnostics/entity-accounts.service';
import { BacktestsService } from './backtests/backtests.service';
import { OutageFinder } from './backtests/outage-finder';
import { Lifecycle } from './diagnostics/lifecycle';
import { Reader } from './diagnostics/reader';
import { Starter } from './diagnostics/starter';
import { ConversationService } from './conversation/conversation.service';
import { Recovery } from './investigation/recovery';
import { RecoveryRuns } from './runs/recovery-runs';
import { Replier } from './investigation/replier';
import { Inquiry } from './inquiry/inquiry';
import { ModelTools } from './inquiry/model-tools';
import { ModelTurns } from './inquiry/model-turns';
import { Conclusion } from './investigation/conclusion';
import { Groundwork } from './steps/groundwork';
import { TroubleFinder } from './investigation/trouble-finder';
import { TimeRangeService } from './subject/time-range.service';
import { Investigation } from './investigation/investigation';
import { ToolCalls } from './steps/tool-calls';
import { EventLog } from './journal/event-log';
import { ModelsService } from './models/models.service';
import { OverviewService } from './overview/overview.service';
import { Admission } from './runs/admission';
import { Endings } from './runs/endings';
import { Openings } from './runs/openings';
import { RunLoader } from './runs/run-loader';
import { RunWorker } from './runs/run-worker';
import { SnapshotsService } from './snapshots/snapshots.service';
import { Surveyor } from './surveys/surveyor';
import { SystemMapService } from './surveys/system-map.service';
import { SystemReadings } from './surveys/system-readings';
import { Checks } from './system/checks.service';
import { Declarations } from './system/declarations.service';
import { SystemModels } from './system/system-models.service';
import { Gauges } from './runs/gauges';
import { Retention } from './diagnostics/retention';

@Module({
  providers: [
    Retention,
    Gauges,
    AgentsService,
    Analyser,
    Engine,
    EngineInputs,
    AnalysedData,
    EntityAccountsService,
    BacktestsService,
    OutageFinder,
    Lifecycle,
    Reader,
    Starter,
    ConversationService,
    Replier,
    Recovery,
    RecoveryRuns,
    Inquiry,
    ModelTools,
    ModelTurns,
    Conclusion,
    Groundwork,
    Investigation,
    TroubleFinder,
    TimeRangeService,
    ToolCalls,
    EventLog,
    ModelsService,
    Accounts,
    Catalogue,
    Llm,
    OverviewService,
    Admission,
    Openings,
    Endings,
    RunLoader,
    RunWorker,
    SnapshotsService,
    SystemModels,
    Declarations,
    Checks,
    Surveyor,
    SystemMapService,
    SystemReadings,
  ],
})
export class DiagnosisModule {}
