import { Module } from '@nestjs/common';
import { CheckingService } from './checking/checking.service';
import { ReportsService } from './reports/reports.service';

@Module({ providers: [CheckingService, ReportsService] })
export class ReportingModule {}
