import { Module } from '@nestjs/common';
import { Unbuilt } from './unbuilt';

@Module({ providers: [Unbuilt] })
export class ReportingModule {}
