import { Module } from '@nestjs/common';
import { ChannelsService } from './delivery/channels.service';
import { Links } from './channels/links';
import { ChatEvents } from './chat/chat-events';
import { CardActions } from './chat/card-actions';
import { ChannelHealth } from './delivery/channel-health';
import { Handling } from './delivery/handling';
import { Inbox } from './chat/inbox';
import { Sockets } from './chat/sockets';
import { CheckingService } from './checking/checking.service';
import { Contents } from './delivery/contents';
import { Courier } from './delivery/courier';
import { DeliveriesService } from './delivery/deliveries.service';
import { Drain } from './delivery/drain';
import { FloodGate } from './delivery/flood-gate';
import { Queue } from './delivery/queue';
import { Router } from './delivery/router';
import { ReportsService } from './reports/reports.service';
import { Gauges } from './delivery/gauges';
import { Retention } from './delivery/retention';

@Module({
  providers: [
    Retention,
    Gauges,
    CheckingService,
    ReportsService,
    ChannelsService,
    Links,
    ChatEvents,
    CardActions,
    ChannelHealth,
    Handling,
    Inbox,
    Sockets,
    Contents,
    Courier,
    DeliveriesService,
    Drain,
    FloodGate,
    Queue,
    Router,
  ],
})
export class ReportingModule {}
