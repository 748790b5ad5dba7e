import { Module } from '@nestjs/common';
import { AlertsService } from './search/alerts.service';
import { BlocksService } from './search/blocks.service';
import { ChangesService } from './changes/changes.service';
import { HistoryService } from './history/history.service';
import { ActionsService } from './incidents/actions.service';
import { IncidentStore } from './incidents/incident-store';
import { IncidentsService } from './incidents/incidents.service';
import { SystemMaps } from './incidents/system-maps';
import { VerdictsService } from './verdicts/verdicts.service';
import { IntakeQueue } from './intake/intake-queue';
import { IntakeService } from './intake/intake.service';
import { Recorder } from './intake/recorder';
import { NoticesService } from './intake/notices.service';
import { Sweeper } from './expiry/sweeper';
import { DiagnosesService } from './rules/diagnoses.service';
import { RulesService } from './rules/rules.service';
import { DiagnosisRetries } from './rules/retries';
import { SenderCheck } from './senders/sender-check';
import { SendersService } from './senders/senders.service';
import { Absences } from './sources/absences';
import { ActiveAlertsService } from './sources/active-alerts.service';
import { Poller } from './sources/poller';
import { SourceReader } from './sources/source-reader';
import { SourcesService } from './sources/sources.service';
import { SilenceMarks } from './sources/silence-marks';
import { SilencesService } from './silences/silences.service';
import { AssignmentService } from './handling/assignment.service';
import { NotesService } from './handling/notes.service';
import { Gauges } from './sources/gauges';
import { Retention } from './expiry/retention';

@Module({
  providers: [
    Retention,
    Gauges,
    SourcesService,
    SourceReader,
    ActiveAlertsService,
    Poller,
    Absences,
    SilenceMarks,
    SilencesService,
    AssignmentService,
    NotesService,
    SendersService,
    SenderCheck,
    IntakeService,
    IntakeQueue,
    Recorder,
    NoticesService,
    Sweeper,
    AlertsService,
    BlocksService,
    SystemMaps,
    VerdictsService,
    IncidentStore,
    IncidentsService,
    ActionsService,
    RulesService,
    DiagnosesService,
    DiagnosisRetries,
    ChangesService,
    HistoryService,
  ],
})
export class IngestionModule {}
