import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id } from '../core/primitives';
import { channelOperations } from './channels';
import { writingOperations } from './writing';

export * from './channels';
export * from './report';
export * from './writing';

export const reportingOperations = { ...writingOperations, ...channelOperations };

export const reportingJobs = jobsOf('reporting', {
  routeIncidents: { payload: z.object({ incidentIds: z.array(id) }), concurrency: 2 },
  drainChannel: { payload: z.object({ channelId: id, drainId: id }), concurrency: 16 },
  /** One at a time, so that a count of votes is not overwritten by an earlier one. */
  handleChatEvent: { payload: z.object({ eventId: id }), concurrency: 1 },
  purgeReports: { payload: z.object({ diagnosticId: id }) },
});

export const reportingErrors = {} as const;
