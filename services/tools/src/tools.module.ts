import { Module } from '@nestjs/common';
import { Approvals } from './calls/approvals';
import { DecisionsService } from './approvals/decisions.service';
import { CallsService } from './calls/calls.service';
import { CallLog } from './calls/call-log';
import { RecordsService } from './calls/records.service';
import { ConnectionStore } from './connections/connection-store';
import { ConnectionsService } from './setup/connections.service';
import { PastAlertsService } from './history/past-alerts.service';
import { Limits } from './limits/limits';
import { McpPool } from './mcp/pool';
import { GrafanaSources } from './setup/grafana-sources';
import { ReviewService } from './setup/review.service';
import { SystemReader } from './system/system-reader';
import { DiscoveryService } from './toolbox/discovery.service';
import { Toolbox } from './toolbox/toolbox';
import { Gauges } from './calls/gauges';
import { Retention } from './calls/retention';

@Module({
  providers: [
    Retention,
    Gauges,
    Approvals,
    CallsService,
    ConnectionsService,
    ConnectionStore,
    DecisionsService,
    DiscoveryService,
    CallLog,
    Limits,
    McpPool,
    PastAlertsService,
    RecordsService,
    GrafanaSources,
    ReviewService,
    SystemReader,
    Toolbox,
  ],
})
export class ToolsModule {}
