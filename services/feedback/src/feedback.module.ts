import { Module } from '@nestjs/common';
import { Llm } from '@inquest/llm';
import { Drafter } from './drafting/drafter';
import { ExperiencesService } from './experiences/experiences.service';
import { ListingService } from './triage/listing.service';
import { TriageService } from './triage/triage.service';
import { VotesService } from './votes/votes.service';

@Module({ providers: [VotesService, ListingService, TriageService, ExperiencesService, Drafter, Llm] })
export class FeedbackModule {}
